"""A support assistant behind HTTP. It keeps sessions, and asks its caller to run tools."""

import json

from tests.support.slack_server import LoopbackServer


class Assistant(LoopbackServer):
    """`forgets` loses the order's number a turn later. `skips_lookup` refunds without looking."""

    def __init__(self):
        self.sessions = {}  # the texts that each was sent
        self.tests = []  # the X-Test header of each request
        self.forgets = self.skips_lookup = False

    def answer(self, method, path, headers, body):
        self.tests.append(headers["X-Test"])
        sent = json.loads(body)
        said = self.sessions.setdefault(path.removeprefix("/chats/"), [])
        if not sent["results"]:
            said.append(sent["text"])
        reply = self._reply(said, {each["name"]: each["result"] for each in sent["results"]})
        return 200, {"Content-Type": "application/json"}, json.dumps(reply)

    def _reply(self, said, results):
        if "refund" in results:
            return {"answer": f"The refund is {results['refund']}."}
        if "lookup" in results or (said[-1] == "Refund my last order" and self.skips_lookup):
            order = json.loads(results.get("lookup", "{}")).get("order", 0)
            return {"calls": [{"name": "refund", "arguments": {"order": order}}]}
        if said[-1] == "Refund my last order":
            return {"calls": [{"name": "lookup", "arguments": {}}]}
        if said[-1] == "Which order was that?":
            return {"answer": "I <b>forgot</b>." if self.forgets else f"You said: {said[0]}"}
        return {"answer": f"Noted, message {len(said)}."}
