"""A config, its watches and their cases as pytest's nodes. Each watch runs its gate once."""

import fcntl
import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from driftwatch.api import RunResult, StoreError, UserError, Watch, load
from driftwatch.api.results import CaseResult
from driftwatch.records.attempts import Outcome
from driftwatch.records.codec import from_json, to_json
from driftwatch.records.digests import digest_of
from driftwatch.records.runs import Verdict
from driftwatch.records.text import excerpt, printable


class ConfigFile(pytest.File):
    def collect(self) -> Iterator["WatchCases"]:
        try:
            project = load(self.path)
        except UserError as error:
            raise self.CollectError(printable(str(error))) from None
        for name in project.watches:
            watch, wanted = project.watch(name), self.config.getoption("driftwatch_env")
            if watch.environments and wanted not in watch.environments:
                known = ", ".join(watch.environments)
                raise self.CollectError(
                    f"choose an environment of {name} with --driftwatch-env: {known}"
                )
            watch = project.watch(name, wanted if watch.environments else None)
            yield WatchCases.from_parent(self, name=name, watch=watch)


class WatchCases(pytest.Collector):
    def __init__(self, *, watch: Watch, **node: Any) -> None:
        super().__init__(**node)
        self._watch = watch
        self._tier = self.config.getoption("driftwatch_tier")

    def collect(self) -> Iterator["CaseTest"]:
        try:
            case_ids = self._watch.case_ids(self._tier)
        except UserError as error:
            raise self.CollectError(printable(str(error))) from None
        for case_id in case_ids:
            yield CaseTest.from_parent(self, name=case_id)

    @cached_property
    def result(self) -> RunResult | str:
        """Or why the gate could not be run, so that it is not tried again for each case."""
        try:
            return self._shared_run() if hasattr(self.config, "workerinput") else self._run()
        except (UserError, StoreError) as error:
            return printable(str(error))

    @cached_property
    def cases(self) -> dict[str, CaseResult]:
        assert isinstance(self.result, RunResult)
        return {case.case_id: case for case in self.result.cases}

    def _run(self) -> RunResult:
        """On the cases that pytest has selected."""
        items = self.session.items
        selected = [
            each.name for each in items if each.parent and each.parent.nodeid == self.nodeid
        ]
        repeats = self.config.getoption("driftwatch_repeats")
        return self._watch.run(tier=self._tier, cases=selected, repeats=repeats)

    def _shared_run(self) -> RunResult:
        """Under pytest-xdist the first worker runs the gate, and the others read its result."""
        shared_folder = Path(self.config.getoption("basetemp")).parent
        path = shared_folder / f"driftwatch-{digest_of([str(self.path), self.name])}.json"
        with path.open("a+", encoding="utf-8") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if not (kept := path.read_text("utf-8")):
                file.write(kept := json.dumps(to_json(self._run())))
        return from_json(RunResult, json.loads(kept))


class CaseTest(pytest.Item):
    def __init__(self, **node: Any) -> None:
        super().__init__(**node)
        self.add_marker("driftwatch")

    def reportinfo(self) -> tuple[Path, None, str]:
        assert self.parent
        return self.path, None, printable(f"{self.parent.name}: {self.name}")

    def runtest(self) -> None:
        """It fails where the gate does, and a gate that gave no verdict is no pass."""
        watch = self.parent
        assert isinstance(watch, WatchCases)
        if isinstance(result := watch.result, str):
            pytest.fail(result, pytrace=False)
        case = watch.cases[self.name]
        reasons = "; ".join(reason.message for reason in result.reasons)
        outcomes = {attempt.outcome for attempt in case.attempts}
        # A gate can fail on no case in particular, as when the replies have become too slow.
        failed_as_a_whole = result.verdict is not Verdict.PASS and not any(
            each.failed_gate for each in result.cases
        )
        if case.failed_gate or failed_as_a_whole:
            verdict = "failed" if result.verdict is Verdict.FAIL else "gave no verdict"
            pytest.fail(printable(f"the gate {verdict}: {reasons}\n{_detail(case)}"), pytrace=False)
        if Outcome.PASS not in outcomes:
            if Outcome.FAIL in outcomes:
                pytest.xfail(printable(f"the gate allows it, but {_detail(case)}\n{reasons}"))
            pytest.skip(f"only errors: {_detail(case)}")


def _detail(case: CaseResult) -> str:
    passed = sum(attempt.outcome is Outcome.PASS for attempt in case.attempts)
    baseline = f", baseline {case.baseline}" if case.baseline else ""
    lines = [f"it passed {passed} of {len(case.attempts)} attempts{baseline}"]
    lines += [excerpt(reason, 1000) for reason in case.reasons]
    lines += [] if case.reply is None else [f"reply: {excerpt(case.reply, 2000)}"]
    return "\n".join(lines)
