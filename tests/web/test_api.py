import json

from tests.support.chat_server import ChatServer
from tests.support.projects import Folder, numbered_cases, wait_for
from tests.support.timeline import timeline
from tests.web.site import fall, site


async def test_the_api_gives_what_the_commands_give(tmp_path):
    async with timeline(tmp_path, numbered_cases(6)) as line:
        run_id = (await fall(line, ["q5", "q4"])).finding.run_id
        async with site(line) as web:
            assert await web.json("/api/runs") == line.folder.json("runs")
            assert await web.json("/api/incidents") == line.folder.json("incidents", "list")
            served = await web.json("/api/incidents/1")
            printed = line.folder.json("incidents", "show", 1)
            for each in (served, printed):  # it names the next run, and their clocks differ
                del each["waiting"]["detail"]
            assert served == printed
            shown = line.folder.json("show", run_id)
            cases = (await web.json(f"/api/runs/{run_id}/cases"))["cases"]
            assert {case["case_id"] for case in cases[:2]} == {"q4", "q5"}
            assert sorted(cases, key=lambda case: case["case_id"]) == shown.pop("cases")
            assert await web.json(f"/api/runs/{run_id}") == shown
            (watch,) = (await web.json("/api/status?watch=bot"))["watches"]
            assert watch["state"] == "incident"
            assert len((await web.json("/api/runs?limit=1&tier=full"))["runs"]) == 1


async def test_a_mistake_is_answered_in_json(tmp_path):
    async with timeline(tmp_path, numbered_cases(2)) as line:
        await line.load()
        async with site(line) as web:
            for method, path, body, status, says in (
                ("GET", "/api/nothing", None, 404, "not found"),
                ("GET", "/api/runs/none", None, 404, "no run none"),
                ("GET", "/api/runs?limit=1e9", None, 400, "from 1 to 200"),
                ("GET", "/api/status?watch=other", None, 404, "other"),
                ("GET", "/api/watches/bot/runs", None, 405, "not allowed"),
                ("POST", "/api/watches/bot/runs?tier=smoke", None, 409, "has no cases"),
                ("POST", "/api/watches/bot/runs", '{"tier": ["full"]}', 400, "one of"),
                ("POST", "/api/watches/bot/runs", '{"teir": "smoke"}', 400, "`teir` is not a"),
                ("POST", "/api/watches/bot/runs?commit=1", None, 400, "`commit` is not a"),
                ("POST", "/api/watches/bot/runs", "{tier", 400, "a JSON object"),
            ):
                assert says in (await web.json(path, method, status, data=body))["error"]
            for kind in ("application/x-www-form-urlencoded", "multipart/form-data"):
                garbled = {"data": b"tier=\xff", "headers": {"Content-Type": kind}}
                await web.json("/api/watches/bot/runs", "POST", 400, **garbled)
        assert line.read(lambda session: session.runs.active()) == []


async def test_a_tier_is_read_however_a_hook_sends_it_and_a_waiting_run_serves_all(tmp_path):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    async with timeline(tmp_path, numbered_cases(2, smoke=1)) as line:
        await line.load()
        async with site(line) as web:
            asked = [
                await web.json("/api/watches/bot/runs", "POST", 202, **how)
                for how in (
                    {"params": {"tier": "smoke"}},
                    {"json": {"tier": "smoke"}},
                    {"data": {"tier": "smoke"}},
                    {"data": '{"tier": "smoke"}', "headers": form},
                )
            ]
    assert len({run["run_id"] for run in asked}) == 1
    assert (asked[0]["tier"], asked[0]["state"]) == ("smoke", "queued")


def test_a_deploy_hook_has_the_real_daemon_make_a_run(tmp_path):
    with ChatServer(lambda prompt: "right") as server:
        project = Folder(tmp_path, server, numbered_cases(2), schedule={"full": None})
        with project.serving() as daemon:
            path = f"/api/runs/{json.loads(daemon.post('/api/watches/bot/runs'))['run_id']}"
            wait_for(lambda: json.loads(daemon.get(path))["state"] == "finished")
            assert daemon.metric("pass_ratio", tier="full") == 1
