import re
from pathlib import Path

from driftwatch.app import watcher
from driftwatch.engine.alerting import incidents
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.monitors.base import Monitor, RunResult
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Finding, IncidentKind
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

IMPORTED = (WatchTransaction, Monitor, RunResult, Tier, Finding, IncidentKind)


async def test_the_monitor_in_the_architecture_guide_pages_and_resolves(tmp_path, monkeypatch):
    guide = (Path(__file__).parents[2] / "ARCHITECTURE.md").read_text()
    module = {"incidents": incidents} | {each.__name__: each for each in IMPORTED}
    exec(re.search(r"```python\n(.*?)```", guide, re.S)[1], module)
    monkeypatch.setattr(watcher, "MONITORS", (module["MalformedMonitor"](),))
    cases = [case | {"expected": {"ok": True}} for case in numbered_cases(2)]
    async with timeline(tmp_path, cases) as line:
        await line.load()
        assert (line.states(), line.told()) == ([("malformed", "open")], ["page"])
        line.server.answer = lambda prompt: '{"ok": true}'
        await line.advance(days=1)
        assert line.states() == [("malformed", "resolved")]
