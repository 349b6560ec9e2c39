"""A server on loopback for each direct kind's API: python bench/chat.py PORT SECONDS."""

import asyncio
import json
import sys

from aiohttp import web

MODEL, TEXT = "stand-in-1", "The answer is 42."
MESSAGE = {"id": "msg_1", "type": "message", "role": "assistant"}
REPLIES = {
    "/v1/chat/completions": {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": MODEL,
        "choices": [
            {"index": 0, "message": {"role": "assistant", "content": TEXT}, "finish_reason": "stop"}
        ],
        "usage": {"prompt_tokens": 12, "completion_tokens": 6, "total_tokens": 18},
    },
    "/v1/messages": {
        **MESSAGE,
        "model": MODEL,
        "content": [{"type": "text", "text": TEXT}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 12, "output_tokens": 6},
    },
    "/v1/responses": {
        "id": "resp_1",
        "object": "response",
        "status": "completed",
        "model": MODEL,
        "output": [{**MESSAGE, "content": [{"type": "output_text", "text": TEXT}]}],
        "usage": {"input_tokens": 12, "output_tokens": 6, "total_tokens": 18},
    },
    "/v1/models/stand-in:generateContent": {
        "candidates": [
            {"content": {"role": "model", "parts": [{"text": TEXT}]}, "finishReason": "STOP"}
        ],
        "usageMetadata": {"promptTokenCount": 12, "candidatesTokenCount": 6, "totalTokenCount": 18},
        "modelVersion": MODEL,
    },
}
BODIES = {path: json.dumps(reply).encode() for path, reply in REPLIES.items()}


def serve(port, delay):
    calls = 0

    async def complete(request):
        nonlocal calls
        calls += 1
        await request.read()
        if delay:
            await asyncio.sleep(delay)
        return web.Response(body=BODIES[request.path], content_type="application/json")

    async def count(request):
        return web.Response(text=str(calls))

    app = web.Application()
    app.add_routes([*(web.post(path, complete) for path in BODIES), web.get("/calls", count)])
    web.run_app(app, host="127.0.0.1", port=port, access_log=None, print=None)


if __name__ == "__main__":
    serve(int(sys.argv[1]), float(sys.argv[2]))
