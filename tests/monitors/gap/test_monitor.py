import json
import subprocess
from datetime import timedelta

from aiohttp import web

from driftwatch.app.commands.incidents import accept
from driftwatch.records.cases import Tier
from tests.support.programs import find_program
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

MARKER = "zebra-marker"
TUNED = numbered_cases(12)
WATCH = {
    "holdout": {"dir": "holdout", "key_file": "holdout.key"},
    "schedule": {"full": "0 2 * * sat", "digest": None},
    "drift": {"remind_every": "100d"},
}


def sealed(*numbers):
    return {f"{MARKER} input {n}" for n in numbers}


def seal(line, numbers):
    if not (line.folder.root / "holdout").exists():
        line.folder.run("holdout", "keygen")
    cases = [
        {
            "id": f"{MARKER}-id-{n}",
            "input": f"{MARKER} input {n}",
            "checks": [{"contains": "right"}],
        }
        for n in numbers
    ]
    line.folder.write_cases(cases, "clear.jsonl")
    line.folder.run("holdout", "seal", "clear.jsonl")
    (line.folder.root / "clear.jsonl").unlink()


async def at_ninety_percent(line):
    seal(line, range(20))
    line.broken = sealed(0, 1)
    await line.approve()


async def test_a_holdout_that_slides_pages_gap_whatever_was_approved_or_sealed_since(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        await at_ninety_percent(line)
        assert round(line.status().gap.gap, 3) == round(line.status().gap.reference_gap, 3) == 0.1
        line.broken = sealed(*range(6))
        seal(line, range(100, 120))
        await line.approve()
        await line.advance(days=7)
        assert line.states() == [("gap", "open")]
        assert "Promote some" in line.slack.texts()[-1]

        line.broken = sealed(0, 1)
        await line.advance(days=7)
        assert line.states() == [("gap", "resolved")]


async def test_a_holdout_taken_off_its_schedule_is_not_green(tmp_path):
    async with timeline(tmp_path, TUNED[:4], **WATCH) as line:
        seal(line, range(3))
        await line.approve(repeats=3)
        line.now += timedelta(minutes=1)
        line.folder.watch["schedule"] = WATCH["schedule"] | {"holdout": None}
        await line.load()
        assert (line.status().state, line.notices().count("tier_stopped")) == ("not_scheduled", 1)
        await line.watcher.transact(lambda tx: tx.request_run(Tier.HOLDOUT))
        await line.advance(days=2)
        assert line.status().state == "at_baseline"


async def test_a_sealed_case_that_gives_only_errors_is_not_green(tmp_path):
    async def refuse_one(request):
        return web.Response(status=500) if f"{MARKER} input 7" in await request.text() else None

    async with timeline(tmp_path, TUNED[:4], **WATCH) as line:
        seal(line, range(10))
        await line.approve(repeats=3)
        for raw, state in ((refuse_one, "cases_erring"), (None, "at_baseline")):
            line.server.raw = raw
            await line.watcher.transact(lambda tx: tx.request_run(Tier.HOLDOUT))
            await line.advance(minutes=5)
            await line.load()
            assert line.status().state == state
        assert line.notices().count("cases_erring") == 1
        assert MARKER not in "".join(line.slack.texts())


async def test_both_falling_together_is_drift_alone(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        await at_ninety_percent(line)
        line.broken = sealed(*range(6)) | {"q0", "q1"}
        await line.advance(days=14)
        assert line.states() == [("drift", "open")]


async def test_tuning_that_the_holdout_does_not_share_pages_gap(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        seal(line, range(40))
        line.broken = sealed(*range(12)) | {"q0", "q1", "q2", "q3"}
        await line.approve()
        line.broken = sealed(*range(12))
        await line.approve()
        await line.advance(days=7)
        assert line.states() == [("gap", "open")]


async def test_an_accepted_gap_is_the_new_reference(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        await at_ninety_percent(line)
        line.broken = sealed(*range(6))
        await line.advance(days=7)
        await line.watcher.transact(lambda tx: accept(tx, 1, "lead", "known"))
        await line.advance(days=7)
        assert line.states() == [("gap", "resolved")]
        assert round(line.status().gap.reference_gap, 3) == 0.3


async def test_the_daemon_measures_a_new_batch_by_itself(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        await line.approve()
        seal(line, range(20))
        await line.load()
        await line.advance(minutes=2)
        assert line.status().gap.holdout_reference == (200, 0)


async def test_a_missing_key_blinds_the_holdout_alone_and_keeps_its_figures(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        await at_ninety_percent(line)
        path = tmp_path / "baselines" / "bot.json"
        figures = json.loads(path.read_text())["holdout"]
        (tmp_path / "holdout.key").unlink()
        await line.advance(days=7)
        assert [m.title for m in line.messages()] == ["bot: the holdout tier gives no verdict"]
        assert "private key is missing" in line.slack.texts()[-1]
        assert line.status().tiers[0].last.measured
        line.folder.env["DRIFTWATCH_STORE"] = "sqlite:///elsewhere.db"
        assert "earlier figures are kept" in line.folder.record().stderr
        assert json.loads(path.read_text())["holdout"] == figures != []


async def test_sealed_text_is_found_nowhere(tmp_path, capsys):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        await at_ninety_percent(line)

        async def quoting_errors(request):
            prompt = (await request.json())["messages"][-1]["content"]
            failing = prompt.endswith(" 19")
            return (
                web.json_response({"error": {"message": prompt}}, status=400) if failing else None
            )

        line.server.raw = quoting_errors
        line.server.answer = lambda p: (
            f"no: {p}" if p in sealed(*range(6)) else f"right {p}"[: 5 if p[0] == "q" else 99]
        )
        await line.advance(days=21)
        assert ("gap", "open") in line.states()
        outputs = [capsys.readouterr().out, json.dumps(line.slack.messages)]
        for words in (
            ["run", "--tier", "holdout", "--junit", "j.xml", "--markdown", "m.md"],
            ["show", "latest", "--all"],
            ["show", "latest", "--json"],
            ["export"],
            ["status", "--json"],
            ["incidents", "show", "1", "--json"],
            ["validate"],
        ):
            done = line.folder.run(*words, status=int(words[0] == "run"))
            outputs += [done.stdout, done.stderr]
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        assert any(MARKER in str(body) for body in line.server.requests)
        assert [text for text in outputs if MARKER in text] == []
        assert [path for path in files if MARKER.encode() in path.read_bytes()] == []


async def test_promoting_opens_a_case_on_record_and_does_not_reset_the_gap(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        (tmp_path / "cases").mkdir()
        (tmp_path / "cases.jsonl").rename(tmp_path / "cases" / "tuned.jsonl")
        line.folder.watch["cases"] = ["cases"]
        line.folder.save()
        await at_ninety_percent(line)
        line.broken = sealed(*range(6))
        await line.advance(days=7)
        line.folder.run("holdout", "promote", "--failing", "--count", 2, "--reason", "study")
        await line.load()
        promoted = [key.case for i, key in line.watcher.watch.keys.items() if MARKER in i]
        assert len(promoted) == 2
        assert all(case.input in line.broken and "promoted" in case.origin for case in promoted)
        assert len(line.watcher.watch.open_holdout().keys) == 18
        ledger = (tmp_path / "holdout" / "promoted.jsonl").read_text().splitlines()
        assert [json.loads(entry)["reason"] for entry in ledger] == ["study"] * 2
        await line.advance(days=7)
        assert line.states() == [("gap", "open")]


async def test_sealing_needs_only_the_public_key_and_refuses_a_tuned_case(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        line.folder.run("holdout", "keygen")
        key = tmp_path / "holdout.key"
        assert key.stat().st_mode & 0o077 == 0
        assert "holdout.key" in (tmp_path / ".gitignore").read_text()
        assert "has a key already" in line.folder.run("holdout", "keygen", status=2).stderr
        key = key.rename(tmp_path / "elsewhere")
        line.folder.write_cases([{"id": "new", "input": " Q3 ", "expected": "x"}], "clear.jsonl")
        refusal = line.folder.run("holdout", "seal", "clear.jsonl", status=2).stderr
        assert "clear.jsonl:1: this case asks the same as the tuned case `q3`" in refusal

        seal(line, [1])
        (batch,) = (tmp_path / "holdout").glob("*.age")
        age = [find_program("age"), "--decrypt", "--identity", key, batch]
        assert f"{MARKER} input 1" in subprocess.check_output(age, text=True)  # noqa: ASYNC221


async def test_a_holdout_whose_files_are_gone_is_blind(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        await at_ninety_percent(line)
        (tmp_path / "holdout").rename(tmp_path / "aside")
        await line.load()
        assert [m.title for m in line.messages()] == ["bot: the holdout is gone"]
        (tmp_path / "aside").rename(tmp_path / "holdout")
        await line.load()
        assert line.states() == [("blind", "resolved")]


async def test_a_gap_whose_batch_was_replaced_is_closed(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        await at_ninety_percent(line)
        line.broken = sealed(*range(6))
        await line.advance(days=7)
        (old,) = (tmp_path / "holdout").glob("*.age")
        seal(line, range(100, 120))
        old.unlink()
        await line.load()
        await line.advance(days=7)
        assert [each.resolution[:17] for each in line.incidents()] == ["closed unrepaired"]


async def test_a_refused_key_is_named_though_the_cases_are_sealed(tmp_path):
    async with timeline(tmp_path, TUNED, **WATCH) as line:
        seal(line, range(3))
        line.server.status = 401
        assert "HTTP 401" in line.folder.run("run", "--tier", "holdout", status=3).stdout
