"""A Slack on loopback that holds senders to Slack's documented limits and errors."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from driftwatch.notify.slack_blocks import as_text

CHANNEL_ID = "C0000"

_HOOKS = "/services/T0000/B0000/"
_INLINE = {"text": "text", "link": "url"}  # each kind of element, and the key that it needs


class LoopbackServer:
    """An HTTP server on a thread of its own. Subclasses give `answer`."""

    def __enter__(self):
        outer = self
        self.stopping = threading.Event()

        class Handler(BaseHTTPRequestHandler):
            def handle_request(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if answer := outer.answer(self.command, self.path, self.headers, body):
                    status, headers, text = answer
                    self.send_response(status)
                    for name, value in {"Content-Length": len(text.encode()), **headers}.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(text.encode())

            do_GET = do_POST = handle_request  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self._server.request_queue_size = 256
        self._server.server_bind()
        self._server.server_activate()
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, method, path, headers, body):
        """Status, headers and text; or None, to hang up."""
        raise NotImplementedError


class SlackServer(LoopbackServer):
    """`with SlackServer() as slack:` serves incoming webhooks and chat.postMessage.

    `failure` can be set at any time: None, 429, 500, "silence" (no answer until it is set to
    something else), "revoked", or any other of Slack's error codes.
    """

    token = "xoxb-loopback-token"

    def __init__(self):
        self.messages = []  # accepted payloads, in order
        self.rooms = []  # for each of them, the channel or the webhook's name
        self.requests = 0  # accepted or not
        self.failure = None
        self.retry_after = 1
        self.channels = None  # the channels that exist; None for all
        self.takes_blocks = True
        self._threads = set()
        self._lock = threading.Lock()

    @property
    def webhook_url(self):
        return self.webhook("hook-secret")

    @property
    def api_url(self):
        return f"{self.url}/api/"

    def webhook(self, name):
        """The address of another webhook."""
        return f"{self.url}{_HOOKS}{name}"

    def texts(self):
        return [as_text(payload) for payload in list(self.messages)]

    def answer(self, method, path, headers, body):
        with self._lock:
            self.requests += 1
        failure = self.failure
        if failure == "silence":
            while self.failure == "silence" and not self.stopping.wait(0.02):
                pass
            return None
        if failure == 429:
            return 429, {"Retry-After": self.retry_after}, "rate_limited"
        if isinstance(failure, int):
            return failure, {"Content-Type": "text/html"}, "<h1>Server Error</h1>"
        with self._lock:
            if method == "POST" and path.startswith(_HOOKS):
                status, text = self._webhook(path.removeprefix(_HOOKS), _parse(body), failure)
                return status, {"Content-Type": "text/html"}, text
            name = path.removeprefix("/api/")
            if method == "POST" and (result := self.call(name, headers, _parse(body), failure)):
                return 200, {"Content-Type": "application/json"}, json.dumps(result)
        return 404, {}, "no_service"

    def _webhook(self, name, payload, failure):
        if failure == "revoked":
            return 404, "no_service"
        if error := failure or self._objection(payload):
            return {"channel_is_archived": 410, "action_prohibited": 403}.get(error, 400), error
        self._accept(name, payload)
        return 200, "ok"

    def call(self, name, headers, payload, failure):
        """The answer of a Web API method, or None if there is no such method."""
        if name != "chat.postMessage":
            return None
        if error := self.refusal(headers, payload, failure) or self._misplaced(payload):
            return {"ok": False, "error": error}
        ts = self._accept(payload["channel"], payload)
        return {"ok": True, "channel": CHANNEL_ID, "ts": ts}

    def refusal(self, headers, payload, failure):
        """The error for a message from the bot, wherever it is to go."""
        if headers.get("Authorization") != f"Bearer {self.token}":
            return "invalid_auth" if "Authorization" in headers else "not_authed"
        return ("token_revoked" if failure == "revoked" else failure) or self._objection(payload)

    def _misplaced(self, payload):
        channel = payload.get("channel")
        if not channel or (self.channels is not None and channel not in self.channels):
            return "channel_not_found"
        if "thread_ts" in payload and (channel, payload["thread_ts"]) not in self._threads:
            return "thread_not_found"
        return None

    def _objection(self, payload):
        if payload and "blocks" in payload and not self.takes_blocks:
            return "invalid_blocks"
        return objection(payload)

    def _accept(self, room, payload):
        ts = f"1700000000.{len(self.messages) + 1:06}"
        self._threads.add((room, ts))
        self.rooms.append(room)
        self.messages.append(payload)
        return ts


def objection(payload):
    """The error that Slack gives for the payload, if any."""
    if not isinstance(payload, dict) or re.search(
        "[\ud800-\udfff]", json.dumps(payload, ensure_ascii=False)
    ):
        return "invalid_payload"
    blocks = payload.get("blocks", [])
    if not blocks and not payload.get("text"):
        return "no_text"
    if len(payload.get("text", "")) > 4000:
        return "msg_too_long"
    if len(blocks) > 50 or not all(map(_is_valid, blocks)):
        return "invalid_blocks"
    # Slack does not document this one; its users meet it at about 13,000.
    if len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) > 13_000:
        return "msg_blocks_too_long"
    return None


def _parse(body):
    try:
        return json.loads(body)
    except ValueError:
        return None


def _is_valid(block):
    match block:
        case {"type": "header", "text": {"type": "plain_text", "text": str(text)}}:
            return 0 < len(text) <= 150
        case {"type": "section", "text": {"type": "plain_text" | "mrkdwn", "text": str(text)}}:
            return 0 < len(text) <= 3000
        case {"type": "rich_text", "elements": [_, *_] as parts}:
            return all(map(_is_valid_part, parts))
        case {"type": "actions", "elements": [_, *_] as controls}:
            distinct = len({each.get("action_id") for each in controls}) == len(controls)
            return distinct and len(controls) <= 25 and all(map(_is_valid_control, controls))
    return False


def _is_valid_control(control):
    match control:
        case {"type": "button", "action_id": str()}:
            styled = control.get("style", "primary") in ("primary", "danger")
            return styled and _is_valid_choice(control, 2000)
        case {"type": "overflow", "action_id": str(), "options": [_, *_] as options}:
            return len(options) <= 5 and all(_is_valid_choice(each, 150) for each in options)
    return False


def _is_valid_choice(choice, longest_value):
    match choice:
        case {"text": {"type": "plain_text", "text": str(text)}, "value": str(value)}:
            return 0 < len(text) <= 75 and len(value) <= longest_value
    return False


def _is_valid_part(part):
    match part:
        case {"type": "rich_text_list", "style": "bullet" | "ordered", "elements": [*items]}:
            return all(i.get("type") == "rich_text_section" and _is_valid_part(i) for i in items)
        case {
            "type": "rich_text_section" | "rich_text_quote" | "rich_text_preformatted",
            "elements": [_, *_] as elements,
        }:
            return all(
                element.get(_INLINE.get(element.get("type")))
                and set(element.get("style", {})) <= {"bold", "italic", "strike", "code"}
                for element in elements
            )
    return False
