"""One attempt of a real agent program against a scripted model.

The attempt and the model run in a network namespace of their own, which has only loopback, so
the program can reach nothing else. `attempt` starts this module there and reads its result.
"""

import asyncio
import fcntl
import json
import pickle
import socket
import struct
import subprocess
import sys
import uuid
from pathlib import Path

from aiohttp import web

from driftwatch.records.calls import Request
from driftwatch.targets.command import CommandSettings
from driftwatch.targets.kinds import build_target
from driftwatch.targets.pace import Pace
from tests.support.chat_server import ChatServer
from tests.support.programs import find_program

ROOT = Path(__file__).parents[2]
SERVED = "claude-sonnet-4-5-20250929"
MODELS = {"claude": "claude-sonnet-4-5", "opencode": "anthropic/claude-sonnet-4-5"}
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def says(*blocks, stop=None):
    """One message of the model. A block is text, or a tool's name and its input."""
    return blocks, stop or ("end_turn" if isinstance(blocks[-1], str) else "tool_use")


def attempt(preset, folder, text, script, key="made-up", **settings):
    """The outcome, and the body of each request that the model got.

    `script` lists the model's messages, of which the last repeats. A number is an HTTP error.
    """
    settings = {"command": [find_program(preset)], "model": MODELS[preset], **settings}
    job = (folder, text, script, key, {"kind": "command", "preset": preset, **settings})
    command = [find_program("unshare"), "-rn", sys.executable, "-m", __name__]
    done = subprocess.run(command, input=pickle.dumps(job), capture_output=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)


def _stream(blocks, stop):
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    message |= {"model": SERVED, "content": [], "usage": {"input_tokens": 100, "output_tokens": 0}}
    yield {"type": "message_start", "message": message}
    for index, block in enumerate(blocks):
        if isinstance(block, str):
            start, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": block}
        else:
            start = {"type": "tool_use", "id": uuid.uuid4().hex, "name": block[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block[1])}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 10}}
    yield {"type": "message_stop"}


def _respond(step):
    if isinstance(step, int):
        error = {"type": "authentication_error", "message": "invalid x-api-key"}
        return web.json_response({"type": "error", "error": error}, status=step)
    events = (f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in _stream(*step))
    return web.Response(text="".join(events), content_type="text/event-stream")


def _run(folder, text, script, key, settings):
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sh22x", b"lo", _IFF_UP))
    with ChatServer() as model:
        model.raw = lambda _: _respond(script[min(len(model.requests), len(script)) - 1])
        settings["env"] = {
            "ANTHROPIC_BASE_URL": model.origin if settings["preset"] == "claude" else model.url,
            "OPENCODE_DISABLE_MODELS_FETCH": "true",
            **({"ANTHROPIC_API_KEY": key} if key else {}),
        }
        valid = CommandSettings.model_validate(settings, context={"root": folder})
        request = text if isinstance(text, Request) else Request(text)
        outcome = asyncio.run(build_target(valid, folder, Pace()).call(request))
        return outcome, model.requests


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(_run(*pickle.load(sys.stdin.buffer))))
