"""After `run` has ended without a result: leave nothing that passes for this gate's result."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from driftwatch.cli.options import DEFAULT_CONFIG
from driftwatch.records.faults import StoreError, UserError
from driftwatch.records.names import suite_of
from driftwatch.records.text import excerpt

_LONGEST_PROBLEM = 1000


def record_refusal(arguments: list[str], problem: str) -> None:
    """Empty the reports of an earlier gate, and note the refusal for `report`.

    The arguments are read again here, leniently, because they may be what was refused.
    """
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for names in (["--config", "-c"], ["--watch", "-w"], ["--junit"], ["--markdown"]):
        parser.add_argument(*names, nargs="?")
    given = parser.parse_known_args(arguments)[0]
    for report in filter(None, (given.junit, given.markdown)):
        with suppress(OSError):
            os.truncate(report, 0)
    config = Path(given.config or os.environ.get("DRIFTWATCH_CONFIG") or DEFAULT_CONFIG)
    with suppress(UserError, StoreError):  # `report` then fails on the same config or store
        _store(config, given.watch, excerpt(problem, _LONGEST_PROBLEM))


def _store(config: Path, watch: str | None, problem: str) -> None:
    from driftwatch.app.reports.latest import GATE_REFUSAL, GateRefusal
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now
    from driftwatch.store.address import file_of, parse_address

    project = load_project(config)
    file = file_of(parse_address(project.store_address, project.root))
    if file and not file.exists():
        return
    names = project.watch_names(
        watch if suite_of(watch or "") in project.settings.watches else None
    )
    with project.open_store() as store, store.write() as session:
        for name in names:
            session.memory.put(name, GATE_REFUSAL, GateRefusal(name, utc_now(), problem))
