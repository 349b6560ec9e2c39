"""The loopback Slack with Socket Mode: people in it can click buttons and type commands."""

import asyncio
import itertools
import json
import threading
import uuid

from aiohttp import WSMsgType, web

from driftwatch.notify.slack_blocks import as_text
from tests.support.projects import wait_for
from tests.support.slack_server import CHANNEL_ID, SlackServer


class SocketSlack(SlackServer):
    """Adds apps.connections.open and its WebSockets, chat.update and chat.postEphemeral.

    A message is named by its place in `messages`. `failing` maps a method to an error code.
    """

    app_token = "xapp-1-loopback-secret"

    def __init__(self):
        super().__init__()
        self.edits = []  # (which message, payload)
        self.whispers = []  # (user id, text) of each ephemeral message
        self.tickets = []  # all that were given out
        self.connections = []  # the open ones, as (socket, transport)
        self.acknowledged = {}  # by envelope id
        self.failing = {}
        self.takes_sockets = True
        self._unused = set()
        self._clicks = itertools.count()

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._start())
        return super().__enter__()

    def __exit__(self, *_):
        super().__exit__()
        self.drop()
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def settings(self, **more):
        own = {"bot_token": self.token, "app_token": self.app_token, "api_url": self.api_url}
        return own | {"channel": "#on-call"} | more

    def current(self, number):
        """A message as it is now."""
        edits = [payload for which, payload in list(self.edits) if which == number]
        return edits[-1] if edits else self.messages[number]

    def shown(self, number):
        return as_text(self.current(number))

    def click(self, message, label, name="maria", at=None):
        """The envelope for a click on a message's payload. By default clicks are a minute apart."""
        (block,) = (each for each in message["blocks"] if each["type"] == "actions")
        (action,) = (
            {"type": control["type"], "action_id": control["action_id"], "block_id": "b1"}
            | (choice if choice is control else {"selected_option": choice})
            for control in block["elements"]
            for choice in control.get("options", [control])
            if choice["text"]["text"] == label
        )
        action["action_ts"] = f"{at or 1800000000 + 60 * next(self._clicks):.6f}"
        payload = {
            "type": "block_actions",
            "user": {"id": "U024BE7LH", "username": name, "name": name, "team_id": "T0000"},
            "channel": {"id": CHANNEL_ID, "name": "on-call"},
            "container": {"type": "message", "channel_id": CHANNEL_ID},
            "message": message,
            "actions": [action],
        }
        return envelope("interactive", payload)

    def press(self, number, label, name="maria"):
        """Wait for a message to offer the button, and click it."""
        message = wait_for(lambda: f'"{label}"' in json.dumps(m := self.current(number)) and m)
        self.deliver(self.click(message, label, name))

    def command(self, text):
        """The answer to /driftwatch, as text."""
        payload = {"command": "/driftwatch", "text": text, "user_id": "U024BE7LH"}

        def answered():
            answer = self.deliver(envelope("slash_commands", payload))["payload"]
            assert self._objection(answer) is None
            return "slow to answer" not in answer["text"] and as_text(answer)

        return wait_for(answered)

    def deliver(self, sent, connection=-1):
        """Send an envelope, and give its acknowledgement."""
        wait_for(lambda: self.connections)
        self.acknowledged.pop(sent["envelope_id"], None)
        self.send(sent, connection)
        return wait_for(lambda: self.acknowledged.get(sent["envelope_id"]))

    def send(self, message, connection=-1):
        self._run(self.connections[connection][0].send_json(message))

    def drop(self):
        """Cut each connection with no goodbye."""
        dropped, self.connections = self.connections, []
        for _, transport in dropped:
            self._loop.call_soon_threadsafe(transport.abort)

    def freeze(self):
        """Stop reading from each connection, as when a firewall forgets it."""
        frozen, self.connections = self.connections, []
        for _, transport in frozen:
            self._loop.call_soon_threadsafe(transport.pause_reading)

    def call(self, name, headers, payload, failure):
        failure = self.failing.get(name, failure)
        if name == "apps.connections.open":
            return self._open(headers.get("Authorization"), failure)
        if name not in ("chat.update", "chat.postEphemeral"):
            return super().call(name, headers, payload, failure)
        error = self.refusal(headers, payload, failure)
        if error or payload.get("channel") != CHANNEL_ID:
            return {"ok": False, "error": error or "channel_not_found"}
        if name == "chat.postEphemeral":
            self.whispers.append((payload["user"], as_text(payload)))
        elif any(ts == payload["ts"] for _, ts in self._threads):
            self.edits.append((int(payload["ts"].partition(".")[2]) - 1, payload))
        else:
            return {"ok": False, "error": "message_not_found"}
        return {"ok": True}

    def _open(self, authorization, failure):
        if authorization != f"Bearer {self.app_token}":
            is_bot = authorization == f"Bearer {self.token}"
            failure = "not_allowed_token_type" if is_bot else "invalid_auth"
        if failure:
            return {"ok": False, "error": failure}
        self.tickets.append(ticket := str(uuid.uuid4()))
        self._unused.add(ticket)
        return {"ok": True, "url": f"ws://127.0.0.1:{self._port}/link/?ticket={ticket}&app_id=A1"}

    async def _start(self):
        app = web.Application()
        app.router.add_get("/link/", self._serve)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._port = self._runner.addresses[0][1]

    async def _serve(self, request):
        if not self.takes_sockets or request.query["ticket"] not in self._unused:
            raise web.HTTPUnauthorized
        self._unused.remove(request.query["ticket"])
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.connections) + 1})
        self.connections.append((socket, request.transport))
        try:
            async for message in socket:
                if message.type is WSMsgType.TEXT:
                    self.acknowledged[message.json()["envelope_id"]] = message.json()
        finally:
            self.connections = [each for each in self.connections if each[0] is not socket]
        return socket

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)


def envelope(kind, payload):
    return {
        "type": kind,
        "envelope_id": str(uuid.uuid4()),
        "payload": payload,
        "accepts_response_payload": kind == "slash_commands",
    }
