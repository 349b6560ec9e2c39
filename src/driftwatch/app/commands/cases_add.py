"""Turning something that went wrong into a case."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from driftwatch.app.commands.new_case_files import new_case_file
from driftwatch.documents.files import read_bytes, read_text
from driftwatch.documents.json import parse_json
from driftwatch.documents.tree import as_json
from driftwatch.engine.config.project import Project
from driftwatch.engine.config.watch import Watch, load_watch
from driftwatch.records.attempts import Outcome
from driftwatch.records.calls import Fixture
from driftwatch.records.cases import Case, Tier
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.suites.case_ids import id_from, unused_id
from driftwatch.suites.case_model import case_from, is_message
from driftwatch.suites.case_sheets import cell_value
from driftwatch.suites.case_writing import case_data, write_cases
from driftwatch.suites.cases import misspelt_categories
from driftwatch.suites.retired import retired_ids

_LISTS = ("must_mention", "unacceptable", "checks")


@dataclass(frozen=True)
class Sighting:
    """What was asked and what came back."""

    fields: Mapping[str, Any]  # as a case file has them
    fixture: Fixture | None = None
    reply: Any = None
    name: str | None = None  # to make an id from


def stored_attempt(
    project: Project, run_name: str, watch_name: str | None, case_id: str, number: int | None
) -> tuple[Watch, Sighting]:
    """The numbered attempt, or else the case's first failure in the run, or else its first try."""
    from driftwatch.app.reports.results import find_run

    with project.open_store() as store, store.read() as session:
        run = find_run(session, run_name, watch_name)
        attempts = list(session.attempts.of_run(run.id, [case_id]))
        then = session.runs.counts(run.id).get(case_id)
    if run.tier is Tier.HOLDOUT or any(attempt.sealed for attempt in attempts):
        raise UserError("holdout cases stay sealed; to open one, use `driftwatch holdout promote`")
    chosen = [attempt for attempt in attempts if number in (None, attempt.number)]
    if not chosen:
        which = f"attempt {number}" if number else "attempt"
        raise UserError(f"the run has no {which} of `{case_id}`; see `driftwatch show {run.id}`")
    # The store keeps replies, and the case files keep what was asked.
    watch = load_watch(project, run.watch)
    key = watch.all_keys.get(case_id)
    if key is None or (then and then.digest != key.digest):
        raise UserError(
            f"`{case_id}` was changed or removed after that run, so its input then is not known; "
            "choose a later run, or give the input with --input"
        )
    attempt = min(chosen, key=lambda each: each.outcome is not Outcome.FAIL)
    origin = (
        f"{case_id}, attempt {attempt.number} of run {run.id} "
        f"({attempt.at:%Y-%m-%d}, {attempt.identity.name}, {attempt.outcome})"
    )
    fields = case_data(replace(key.case, fixture=None, smoke=False, origin=origin))
    del fields["case_id"]
    reply: Any = attempt.reply and attempt.reply.text
    if attempt.reply and attempt.reply.turns:
        reply = [turn.text for turn in attempt.reply.turns]
    return watch, Sighting(fields, key.case.fixture, reply, case_id)


def logged_exchange(path: Path, paths: Mapping[str, str]) -> Sighting:
    """One JSON object from a production log: its input and reply, with personal data replaced."""
    from driftwatch.traffic.log_records import UnreadableError, entry_of, input_of
    from driftwatch.traffic.personal import Scrubber

    text = read_text(path)
    if re.match(r"\s*\{.*\}\s*\n\s*\{", text):
        raise UserError(
            "this log has many exchanges, and --log takes one. Save that line as a file of its "
            "own, or take them all in with `driftwatch traffic add` and choose among them with "
            "`driftwatch traffic propose`",
            Place(path),
        )
    record = as_json(parse_json(text, path))
    try:
        entry = entry_of(record, paths)
    except UnreadableError as error:
        raise UserError(str(error), Place(path)) from None
    if not entry or not entry.asked:
        raise UserError("it holds no customer's message", Place(path))
    given: Any = input_of(record)
    if isinstance(given, list) and all(map(is_message, given)) and entry.asked[1:]:
        given = given[:-1] if given[-1]["role"] == "assistant" else given
        given = [{k: v for k, v in m.items() if (k, m["role"]) != ("name", "user")} for m in given]
    elif entry.asked[1:]:
        given = [{"role": role, "content": said} for role, said in entry.asked]
    elif entry.is_chat or not isinstance(given, dict) or given is not record.get("input"):
        given = entry.asked[0][1]  # all but template variables
    # The key is thrown away, so that no one can test a guess against a stand-in.
    scrubber = Scrubber(secrets.token_bytes(16), entry.personal)
    return Sighting({"input": scrubber.data(given)}, reply=scrubber.text(entry.reply) or None)


def typed_input(
    text: str | None, file: Path | None, *, is_diff: bool, later: Sequence[str] = ()
) -> Sighting:
    """With `later` inputs, the case is a conversation."""
    fixture = Fixture(file.name, read_bytes(file), "diff" if is_diff else "file") if file else None
    if later:
        return Sighting({"turns": [text or "", *later]}, fixture)
    return Sighting({} if text is None else {"input": text}, fixture)


def add_case(
    watch: Watch,
    sighting: Sighting,
    given: Mapping[str, Any],
    reply: str | None,
    output: Path | None,
) -> tuple[Case, list[Path], bool]:
    """Write the case. Gives it, the files written, and whether the watch will find them."""
    project = watch.project
    case = new_case(watch, sighting if reply is None else replace(sighting, reply=reply), given)
    path, listed = new_case_file(watch.settings.cases, project.root, case.case_id)
    return case, write_cases([case], project.output_path(path, output).absolute()), listed


def new_case(watch: Watch, sighting: Sighting, given: Mapping[str, Any]) -> Case:
    project, tree = watch.project, _tree(sighting, _read(given))
    if not str(tree.get("origin", "")).strip():
        raise UserError("say where the case comes from with --origin, such as a ticket's number")
    if tree.get("case_id", "").strip() in watch.all_keys:
        raise UserError(f"the id `{tree['case_id']}` is in use; choose another with --id")
    if "case_id" not in tree:
        taken = watch.all_keys.keys() | retired_ids(project.root, watch.suite_name)
        about = sighting.fixture and sighting.fixture.name
        wanted = sighting.name or id_from(None, as_json([sighting.fields, about]))
        tree["case_id"] = unused_id(wanted, taken)
    case = _accepted(watch, tree, sighting.fixture)
    if faults := list(misspelt_categories([*(key.case for key in watch.all_keys.values()), case])):
        raise UserError(faults[0].message)
    return case


def _read(given: Mapping[str, Any]) -> dict[str, Any]:
    """Fields typed on a command line are read like the cells of a spreadsheet."""
    nowhere = Place(Path(), 1)
    try:
        typed = [cell_value("checks", text, nowhere) for text in given.get("checks") or ()]
    except UserError as error:
        raise UserError(f"--check is {error.faults[0].message}") from None
    expected = given.get("expected") and cell_value("expected", given["expected"], nowhere)
    checks = [rule for each in typed for rule in (each if isinstance(each, list) else [each])]
    return {**given, "checks": checks, "expected": expected}


def _tree(sighting: Sighting, given: Mapping[str, Any]) -> dict[str, Any]:
    tree = {**sighting.fields, **{key: value for key, value in given.items() if value is not None}}
    for key in _LISTS:
        tree[key] = [*sighting.fields.get(key, ()), *(given.get(key) or ())]
    if sighting.reply is not None:
        tree["metadata"] = {**tree.get("metadata", {}), "reply_seen": sighting.reply}
    if sighting.fixture:
        tree[f"input_{sighting.fixture.kind}"] = sighting.fixture.name
    return tree


def _accepted(watch: Watch, tree: Mapping[str, Any], fixture: Fixture | None) -> Case:
    """The case, once it is sure that the watch will still load with it."""
    try:
        case = case_from(tree, Place(Path()), lambda _: fixture.content if fixture else b"")
        digest = watch.grader.answer_key(case).digest
    except UserError as error:
        raise UserError([Fault(fault.message) for fault in error.faults]) from None
    if problem := watch.target.preflight(case.request):
        raise UserError(problem)
    for twin in (key.case for key in watch.all_keys.values() if key.digest == digest):
        raise UserError(
            f"`{twin.case_id}` already tests exactly this; say what the reply got wrong, with "
            "--unacceptable, --must-mention, --expected or --check"
        )
    return case
