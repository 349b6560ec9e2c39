"""Bringing another tool's tests into a project, which need not have a config yet."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driftwatch.app.commands.new_case_files import new_case_file
from driftwatch.engine.config.project import Project
from driftwatch.grading.grader import Grader
from driftwatch.records.cases import Case
from driftwatch.records.faults import Fault, UserError
from driftwatch.suites.case_writing import write_cases
from driftwatch.suites.cases import read_cases
from driftwatch.suites.discovery import find_case_files
from driftwatch.suites.importing.conversion import NEEDS_JUDGE, Conversion
from driftwatch.suites.importing.formats import Tool, convert
from driftwatch.suites.importing.samples import Match


@dataclass(frozen=True)
class Import:
    """What importing a file would give. Nothing is written until `write` is called."""

    tool: Tool
    cases: list[Case]
    path: Path
    losses: list[Fault]
    notes: list[str]
    config: Mapping[str, Any]  # settings to give the watch

    def write(self) -> None:
        write_cases(self.cases, self.path)


def plan_import(
    source: Path,
    project: Project | None,
    watch: str | None = None,
    *,
    tool: str | None = None,
    match: str | None = None,
    name: str | None = None,
    output: Path | None = None,
) -> Import:
    root = project.root if project else Path.cwd()
    settings = project.settings.watches[project.watch_name(watch)] if project else None
    patterns = settings.cases if settings else ()
    path, listed = new_case_file(patterns, root, Path(name or source).stem)
    taken: list[str] = []
    with suppress(UserError):  # there may be no cases yet
        files = [file for file in find_case_files(patterns, root) if file != path]
        taken = [case.case_id for case in read_cases(files, root)[0]]
    judge = settings.judge if settings else None
    checks_all = bool(settings and (settings.checks or (judge and judge.rubric)))
    conversion = Conversion(lambda rule: Grader(root, [rule]), taken, checks_all)
    named, how = Tool(tool) if tool else None, Match(match) if match else None
    found = convert(source.absolute(), root, conversion, named, how)
    config = conversion.config
    if not listed:
        config["cases"] = [*patterns, str(path.relative_to(root))]
    if output:
        path = project.output_path(path, output) if project else output / path.relative_to(root)
    notes = [note for note in conversion.notes if not (judge and note == NEEDS_JUDGE)]
    return Import(found, conversion.cases, path.absolute(), list(conversion.losses), notes, config)
