"""Taking cases out of the tuned set, on the record."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

from driftwatch.documents.files import read_bytes, write_file
from driftwatch.documents.validation import did_you_mean
from driftwatch.engine.config.project import Project
from driftwatch.engine.config.watch import Watch, idle_bars, load_watch
from driftwatch.records.cases import Case
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.suites.case_removal import without_cases
from driftwatch.suites.discovery import find_case_files
from driftwatch.suites.fixtures import FixtureFiles
from driftwatch.suites.retired import retired_path, with_retired

_SEVERE = ("high", "critical")


@dataclass(frozen=True)
class Retired:
    watches: list[str]  # all that read the cases
    written: list[Path]
    removed: list[Path]


def retire_cases(
    watch: Watch,
    case_ids: Sequence[str],
    *,
    reason: str,
    by: str | None,
    day: date,
    output: Path | None,
) -> Retired:
    """All of the cases or none."""
    if watch.name != watch.suite_name:
        raise UserError(
            "a case is retired in every environment; to narrow it, set its `environments`"
        )
    if unknown := [case_id for case_id in case_ids if case_id not in watch.keys]:
        raise UserError(
            Fault(f"no case has the id `{case_id}`{did_you_mean(case_id, watch.keys)}")
            for case_id in unknown
        )
    project = watch.project
    cases = [watch.keys[case_id].case for case_id in case_ids]
    found = _files_found(project)
    leaving = dict(_readers(watch, cases, found))
    if faults := [fault for each, own in leaving.items() for fault in _objections(each, own)]:
        raise UserError(dict.fromkeys(faults))

    records: dict[Path, bytes] = {}
    for each, own in leaving.items():
        path = project.output_path(retired_path(project.root, each.name), output)
        earlier = _current(project, retired_path(project.root, each.name), output)
        for name, content in with_retired(earlier, own, day, reason, by).items():
            records[path.parent / name] = content
    edited = _edited(project, cases, output)
    edited |= dict.fromkeys(_stranded_fixtures(leaving, found), b"")
    # The record goes first: a crash in between then loses nothing.
    for path, content in records.items():
        write_file(path, content)
    removed = [] if output else _removable(edited, found)
    for path, content in edited.items():
        _replace(project.output_path(path, output), None if path in removed else content)
    written = [project.output_path(path, output) for path in edited if path not in removed]
    return Retired([each.name for each in leaving], [*records, *written], removed)


Found = Mapping[tuple[str, str], list[Path]]  # the files of each pattern of each watch


def _files_found(project: Project) -> Found:
    found = {}
    for name in project.suite_names:
        for pattern in project.settings.watches[name].cases:
            with suppress(UserError):  # another watch's mistake is no reason to refuse
                found[name, pattern] = find_case_files([pattern], project.root)
    return found


def _file_of(case: Case) -> Path:
    assert case.place
    return case.place.file


def _readers(watch: Watch, cases: list[Case], found: Found) -> Iterator[tuple[Watch, list[Case]]]:
    """Each watch that would lose some of the cases, since watches can share files."""
    for name in watch.project.suite_names:
        files = {file.resolve() for key in found if key[0] == name for file in found[key]}
        if own := [case for case in cases if _file_of(case).resolve() in files]:
            yield watch if name == watch.name else load_watch(watch.project, name), own


def _objections(watch: Watch, cases: list[Case]) -> Iterator[Fault]:
    bars = watch.bars
    for case in cases:
        if case.category in bars.critical:
            why = f"its category `{case.category}` is critical in the watch `{watch.name}`"
        elif case.severity in _SEVERE:
            why = f"its severity is {case.severity}"
        else:
            continue
        remedy = "fix the case, or first change that in a reviewed commit"
        yield Fault(f"`{case.case_id}` is not retired: {why}; {remedy}", case.place)
    gone = {case.case_id for case in cases}
    left = {case_id: key for case_id, key in watch.keys.items() if case_id not in gone}
    if not left:
        yield Fault(f"that would leave the watch `{watch.name}` with no cases; add one first")
        return
    for fault in idle_bars(replace(watch, keys=left)):
        yield Fault(f"once that is retired, {fault.message}", fault.place)


def _current(project: Project, path: Path, output: Path | None) -> Path:
    """An earlier command's copy under --output, if there is one, so that changes add up."""
    copy = project.output_path(path, output)
    return copy if copy.exists() else path


def _edited(project: Project, cases: list[Case], output: Path | None) -> dict[Path, bytes]:
    fixtures = FixtureFiles(project.root)
    edited = {}
    for file in dict.fromkeys(map(_file_of, cases)):
        source = _current(project, file, output)
        case_ids = [case.case_id for case in cases if _file_of(case) == file]
        read_fixture = partial(fixtures.read, case_file=file)
        edited[file] = without_cases(read_bytes(source), source, case_ids, read_fixture)
    return edited


def _stranded_fixtures(leaving: Mapping[Watch, list[Case]], found: Found) -> Iterator[Path]:
    """Fixtures among the case files would be read as cases once no case names them.

    The record has a copy of each.
    """
    gone = {case.case_id for cases in leaving.values() for case in cases}
    every = [key.case for watch in leaving for key in watch.keys.values()]
    used = {
        (c.fixture.name, c.fixture.content) for c in every if c.fixture and c.case_id not in gone
    }
    freed = {(c.fixture.name, c.fixture.content) for c in every if c.fixture} - used
    named = {Path(os.path.normpath(file)) for watch in leaving for file in watch.files}
    for file in sorted(named.intersection(file for files in found.values() for file in files)):
        if (file.name, read_bytes(file)) in freed:
            yield file


def _removable(edited: Mapping[Path, bytes], found: Found) -> list[Path]:
    """Emptied files, but not those without which a `cases` setting would match nothing."""
    emptied = {path for path, content in edited.items() if not content.strip()}
    needed = {file for files in found.values() if emptied.issuperset(files) for file in files}
    return sorted(emptied - needed)


def _replace(path: Path, content: bytes | None) -> None:
    try:
        if content is None:
            path.unlink()
        elif path.exists():
            write_file(path.resolve(), content, stat.S_IMODE(path.stat().st_mode))
        else:
            write_file(path, content)
    except OSError as error:
        raise UserError(f"cannot change the file: {error.strerror}", Place(path)) from None
