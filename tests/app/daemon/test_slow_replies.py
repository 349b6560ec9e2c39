"""No reply or pattern of one watch holds up another, the probes or a stop."""

import json

from aiohttp import web

from tests.support.chat_server import ChatServer
from tests.support.projects import Folder, numbered_cases, wait_for

SENTENCE = "Your order has been shipped and it will arrive at your door by Tuesday at the latest!"


def test_a_watch_whose_replies_take_for_ever_holds_up_nothing(tmp_path):
    nested = {"parts": [{"t": SENTENCE}], "rows": [{"n": n} for n in range(20_000)]}
    with ChatServer(lambda _: "right") as server, ChatServer() as slow:
        slow.raw = lambda _: web.json_response(nested)
        project = Folder(tmp_path, server, numbered_cases(2), schedule={"full": None})
        service = {"kind": "http", "url": slow.url}
        schema = {"json_schema": {"properties": {"rows": {"uniqueItems": True}}}}
        project.write_cases([{"id": "a", "input": "a", "checks": [schema]}], "slow.jsonl")
        project.config["watches"] |= {
            name: {"cases": ["slow.jsonl"], "repeats": 8, "target": service | {"reply": paths}}
            for name, paths in {
                "pattern": {"text": r"$.parts[?@.t =~ /(\w+ ?)*/].t"},
                "schema": {},
            }.items()
        }
        project.save()
        with project.serving() as daemon:
            wait_for(lambda: len(slow.received) > 2)
            run = json.loads(daemon.post("/api/watches/bot/runs"))["run_id"]
            wait_for(lambda: json.loads(daemon.get(f"/api/runs/{run}"))["state"] == "finished")
            assert daemon.get("/healthz") == "ok\n"
            assert json.loads(daemon.get("/api/runs?watch=schema"))["runs"][0]["state"] == "running"
            daemon.process.terminate()
            assert daemon.process.wait(15) == 0
