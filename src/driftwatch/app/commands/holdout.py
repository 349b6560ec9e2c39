"""Keeping the sealed set: its key, sealing cases, and promoting them into the tuned set."""

import json
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from driftwatch.app.commands.new_case_files import new_case_file
from driftwatch.documents.files import check_writable, read_text, write_file
from driftwatch.engine.config import holdout
from driftwatch.engine.config.project import Project
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.config.watch_settings import HoldoutSettings
from driftwatch.records.cases import Case
from driftwatch.records.counts import Counts
from driftwatch.records.digests import digest_of, digest_of_bytes
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.suites.case_ids import unused_id
from driftwatch.suites.case_writing import write_cases
from driftwatch.suites.cases import read_cases
from driftwatch.suites.discovery import find_case_files
from driftwatch.suites.sealing import RECIPIENT_FILE, Batch, PrivateKey, PublicKey

LEDGER_FILE = "promoted.jsonl"


@dataclass(frozen=True, slots=True)
class Choice:
    """Which sealed cases to open: those named, or so many of those that fit."""

    ids: Collection[str] = ()
    category: str | None = None
    failing_in: Counts | None = None  # a holdout run's counts
    count: int = 1


def settings_of(project: Project, watch: str) -> HoldoutSettings:
    if settings := project.settings.watches[watch].holdout:
        return settings
    raise UserError(
        "this watch has no holdout; add `holdout: {dir: holdout/, key_file: holdout.key}` to it",
        project.place("watches", watch),
    )


def keygen(project: Project, watch: str, output: Path | None) -> tuple[Path | None, Path]:
    """Gives the private key's file, unless it was there already, and the public key's."""
    settings, root = settings_of(project, watch), project.root
    public_path = settings.dir / RECIPIENT_FILE
    if public_path.exists() or holdout.batch_files(settings):
        problem = "the holdout has a key already, and a new one would not open its cases"
        raise UserError(problem, Place(settings.dir))
    public_path, private_path = project.output_path(public_path, output), None
    if holdout.has_key(settings, root):
        key = holdout.private_key(settings, root)
    else:
        key, private_path = PrivateKey.generate(), holdout.key_path(settings, root)
        private_path = project.output_path(private_path, output)
        if private_path.exists():
            raise UserError("a key is there already, and is left as it is", Place(private_path))
        check_writable(public_path)
        if private_path.absolute().is_relative_to((output or root).absolute()):
            _ignore_in_git(private_path)
        write_file(private_path, key.file_text(), mode=0o600)
    write_file(public_path, f"{key.public}\n")
    return private_path, public_path


def seal(
    watch: Watch, paths: Sequence[Path], today: date, output: Path | None
) -> tuple[Path, int, list[str]]:
    """Seal these files' cases as one batch. Gives its file, its size, and the names not hidden."""
    PublicKey.of_folder(settings_of(watch.project, watch.name).dir)  # its lack is told first
    files = find_case_files([str(path) for path in paths], Path.cwd())
    cases, faults = read_cases(files, watch.project.root)
    return seal_cases(watch, cases, today, output, faults)


def seal_cases(
    watch: Watch,
    cases: Sequence[Case],
    today: date,
    output: Path | None,
    unread: Sequence[Fault] = (),
) -> tuple[Path, int, list[str]]:
    project, settings = watch.project, settings_of(watch.project, watch.name)
    public_key, faults = PublicKey.of_folder(settings.dir), list(unread)
    known = {_asks(key.case): f"the tuned case `{i}`" for i, key in watch.all_keys.items()}
    if holdout.has_key(settings, project.root):
        key = holdout.private_key(settings, project.root)
        if str(key.public) != str(public_key):
            problem = "this is not the private key's public key, so the batch could not be opened"
            raise UserError(problem, Place(settings.dir / RECIPIENT_FILE))
        for path in holdout.batch_files(settings):
            known |= {
                _asks(case): f"one sealed in {path.name}" for case in key.open(path).cases.values()
            }
    for case in cases:
        faults += _objections(watch, case, known.get(_asks(case)))
    if faults:
        raise UserError(faults)
    batch = Batch.new(cases, today)
    path = project.output_path(settings.dir / f"{batch.name}.age", output)
    write_file(path, public_key.seal(batch))
    names = {n for case in cases for n in (case.category, *watch.grader.answer_key(case).names)}
    return path, len(cases), sorted(names)


def promote(
    watch: Watch, choice: Choice, by: str, reason: str, today: date, output: Path | None
) -> tuple[list[Case], list[Path], bool]:
    """Move cases into the tuned set. Gives them, the files written, and whether the watch's
    `cases` will find the new file."""
    project, settings = watch.project, settings_of(watch.project, watch.name)
    key = holdout.private_key(settings, project.root)
    batches = {path: key.open(path) for path in holdout.batch_files(settings)}
    chosen = _chosen({i: case for b in batches.values() for i, case in b.cases.items()}, choice)
    ledger = settings.dir / LEDGER_FILE
    check_writable(project.output_path(ledger, output))

    taken, opened, entries = set(watch.all_keys), [], []
    for batch in batches.values():
        for sealed_id in (sealed_id for sealed_id in batch.cases if sealed_id in chosen):
            case = batch.cases[sealed_id]
            case_id = unused_id(case.case_id, taken)
            taken.add(case_id)
            origin = "; ".join(filter(None, [case.origin, f"promoted from the holdout on {today}"]))
            opened.append(replace(case, case_id=case_id, origin=origin))
            entry = {"promoted": str(today), "by": by, "reason": reason, "batch": batch.name}
            entries.append(json.dumps({**entry, "sealed_id": sealed_id, "case_id": case_id}))

    # The tuned copy is written first, so that a failure in between loses no case.
    name = f"promoted-{today}-{digest_of(sorted(chosen))[:6]}"
    path, listed = new_case_file(watch.settings.cases, project.root, name)
    written = write_cases(opened, project.output_path(path, output).absolute())
    return opened, [*written, *_take_out(watch, batches, chosen, entries, output)], listed


def remove(
    watch: Watch, ids: Sequence[str], by: str, reason: str, today: date, output: Path | None
) -> list[Path]:
    """Delete sealed cases unread, on record. Gives the files written."""
    settings = settings_of(watch.project, watch.name)
    key = holdout.private_key(settings, watch.project.root)
    batches = {path: key.open(path) for path in holdout.batch_files(settings)}
    chosen = _chosen({i: c for b in batches.values() for i, c in b.cases.items()}, Choice(ids))
    entry = {"removed": str(today), "by": by, "reason": reason}
    entries = [json.dumps({**entry, "sealed_id": sealed_id}) for sealed_id in sorted(chosen)]
    return _take_out(watch, batches, chosen, entries, output)


def _take_out(
    watch: Watch,
    batches: dict[Path, Batch],
    chosen: set[str],
    entries: Sequence[str],
    output: Path | None,
) -> list[Path]:
    """Add the entries to the ledger, and seal each batch again without the chosen cases."""
    project, settings = watch.project, settings_of(watch.project, watch.name)
    key, written = holdout.private_key(settings, project.root), []
    ledger = settings.dir / LEDGER_FILE
    earlier = read_text(ledger).splitlines() if ledger.exists() else []
    changed = {ledger: "".join(f"{line}\n" for line in (*earlier, *entries)).encode()}
    for path, batch in batches.items():
        if chosen & batch.cases.keys():
            left = {i: case for i, case in batch.cases.items() if i not in chosen}
            changed[path] = key.public.seal(replace(batch, cases=left))
    for path, content in changed.items():
        written.append(project.output_path(path, output))
        write_file(written[-1], content)
    return written


def _chosen(sealed: dict[str, Case], choice: Choice) -> set[str]:
    if unknown := [sealed_id for sealed_id in choice.ids if sealed_id not in sealed]:
        raise UserError(f"no sealed case has the id `{unknown[0]}`")
    if choice.ids:
        return set(choice.ids)
    fitting = [i for i, case in sealed.items() if choice.category in (None, case.category)]
    random.shuffle(fitting)
    if (counts := choice.failing_in) is not None:
        fitting = [i for i in fitting if i in counts and counts[i].failed]
        fitting.sort(key=lambda sealed_id: counts[sealed_id].tally.rate or 0)
    if not fitting:
        raise UserError("no sealed case fits, so none was opened")
    return set(fitting[: choice.count])


def _asks(case: Case) -> str:
    """What a case asks, whatever its spacing and capitals."""
    given = [
        " ".join(each.casefold().split()) if isinstance(each, str) else each
        for each in case.inputs
        if each is not None
    ]
    fixture = case.fixture and digest_of_bytes(case.fixture.content)
    return digest_of([given, case.tool_results, case.route, fixture])


def _objections(watch: Watch, case: Case, twin: str | None) -> list[Fault]:
    problems = [watch.target.preflight(case.request)]
    if twin:
        problems.append(f"this case asks the same as {twin}; a holdout case must be unseen")
    elif case.case_id in watch.all_keys:
        problems.append("a tuned case has this id; a holdout case must be unseen")
    faults = [Fault(problem, case.place) for problem in problems if problem]
    try:
        watch.grader.answer_key(case)
    except UserError as error:
        faults += error.faults
    return faults


def _ignore_in_git(key_file: Path) -> None:
    ignore = key_file.with_name(".gitignore")
    lines = read_text(ignore).splitlines() if ignore.exists() else []
    if not {"*.key" if key_file.suffix == ".key" else "", key_file.name} & set(filter(None, lines)):
        write_file(ignore, "".join(f"{line}\n" for line in (*lines, key_file.name)))
