"""Showing topics and proposals to a person, and keeping what they decide.

Whatever is shown is marked so, and is never sealed.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from driftwatch.app.commands.cases_add import Sighting, new_case
from driftwatch.app.commands.new_case_files import new_case_file
from driftwatch.documents.files import check_writable
from driftwatch.documents.yaml import parse_yaml
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.records.cases import Case, Tier
from driftwatch.records.faults import UserError
from driftwatch.records.text import excerpt
from driftwatch.records.traffic import Conversation, Review
from driftwatch.store.session import Session
from driftwatch.suites.case_writing import case_data, write_cases
from driftwatch.suites.retired import retired_ids
from driftwatch.suites.yaml_writing import dump_yaml
from driftwatch.traffic import results
from driftwatch.traffic.intake import lock_of
from driftwatch.traffic.questions import hazards, input_like
from driftwatch.traffic.results import Coverage, Topic


@dataclass(frozen=True, slots=True)
class Proposed:
    conversation: Conversation
    topic: Topic | None  # None where a later analysis no longer proposes it

    @property
    def hazards(self) -> list[str]:
        return hazards(self.conversation)


def examples(
    session: Session, watch: str, topics: Sequence[Topic], count: int
) -> dict[int, list[str]]:
    """Each topic's most typical questions, by its id. Call it in a write."""
    traffic = session.traffic(watch)
    kept = traffic.get([key for topic in topics for key in topic.members[:count]])
    traffic.mark_shown(kept)
    return {
        topic.id: list(dict.fromkeys(kept[k].question for k in topic.members[:count] if k in kept))
        for topic in topics
    }


def open_proposals(session: Session, watch: str, coverage: Coverage) -> list[Proposed]:
    """Those that no decision since the analysis has settled. Mark the ones that are shown."""
    kept = session.traffic(watch).get([each.key for each in coverage.proposals])
    found = [(kept[p.key], p.topic) for p in coverage.proposals if p.key in kept]
    closed = {topic for each, topic in found if each.review in (Review.REJECTED, Review.COVERED)}
    return [
        Proposed(each, coverage.topic(topic))
        for each, topic in found
        if topic not in closed and each.review is not Review.ACCEPTED
    ]


def following(session: Session, watch: str, key: int) -> str:
    """The id of the next open proposal after this one, so that those skipped stay behind."""
    coverage = results.stored(session, watch)
    if not coverage or key not in (keys := [each.key for each in coverage.proposals]):
        return ""
    later = replace(coverage, proposals=coverage.proposals[keys.index(key) + 1 :])
    return next((each.conversation.id for each in open_proposals(session, watch, later)), "")


def weighted_pass_rate(session: Session, watch: Watch, coverage: Coverage) -> float | None:
    """Of the last full run that gave a verdict."""
    name = watch.project.main_environment(watch.name)
    run = next((r for r in session.runs.recent(name, tier=Tier.FULL, limit=20) if r.measured), None)
    return coverage.pass_rate(session.runs.counts(run.id)) if run else None


def conversation_of(session: Session, watch: str, conversation_id: str) -> Conversation:
    text = conversation_id.strip()
    is_id = len(text) == 16 and all(each in "0123456789abcdef" for each in text) and text < "8"
    for each in session.traffic(watch).get([int(text, 16)] if is_id else []).values():
        return each
    raise UserError(
        f"no conversation has the id `{excerpt(text, 40)}`; see `driftwatch traffic propose`"
    )


def case_of(
    watch: Watch,
    conversation: Conversation,
    text: str | None,
    given: Mapping[str, Any],
) -> Case:
    """`text` takes the place of the question. `given` says what a right reply must do."""
    if not (question := (conversation.question if text is None else text).strip()):
        raise UserError("the case's input is empty")
    name = f"traffic-{conversation.id[-8:]}"  # an id reaches alerts, so it holds no customer's word
    if name in watch.all_keys:
        raise UserError(f"{conversation.id} is the case `{name}` already")
    if not any(
        value for field, value in given.items() if field != "category"
    ) and not grades_any_input(watch):
        raise UserError(
            "say what a right reply must do, such as what it must mention; the watch has no "
            "`checks` or rubric that would grade this case"
        )
    return new_case(watch, Sighting(case_fields(watch, conversation, question), name=name), given)


def grades_any_input(watch: Watch) -> bool:
    """Whether the watch's own checks or rubric grade a case that has only an input."""
    try:
        watch.grader.answer_key(Case("any", input="any"))
    except UserError:
        return False
    return True


def baseline_command(watch: Watch) -> str:
    only_new = " --only-new" if watch.baseline else ""
    words = f"baseline record{only_new} --approved-by NAME --reason TEXT"
    return watch.project.command(words, watch.suite_name)


def case_fields(watch: Watch, conversation: Conversation, question: str) -> dict[str, Any]:
    """The hashes let `erase` find the case."""
    return {
        "input": input_like([key.case for key in watch.all_keys.values()], question),
        "origin": f"traffic of {conversation.time:%Y-%m-%d}",
        "metadata": {"customer": sorted(conversation.hashes)} if conversation.hashes else None,
    }


def file_of(watch: Watch, case: Case, output: Path | None) -> tuple[Path, bool]:
    """Where the case goes, and whether the watch's `cases` will find it there."""
    path, listed = new_case_file(watch.settings.cases, watch.project.root, case.case_id)
    path = watch.project.output_path(path, output).absolute()
    check_writable(path)
    return path, listed


def accept(context: Context, key: int, case: Case, path: Path | None) -> None:
    """The store keeps the case too, for where there is no `path` to write it to."""
    if path:
        write_cases([case], path)
    decide(context, key, Review.ACCEPTED, dump_yaml([case_data(case)]))


def decide(context: Context, key: int, review: Review, case: str | None = None) -> None:
    """It takes the place of an earlier decision. SHOWN takes that back."""
    name = context.watch.suite_name
    with context.store.write(lock_of(name)) as session:
        session.traffic(name).decide(key, review, case)
        session.memory.put(name, results.LAST_DECISION, secrets.token_hex(8))
        if coverage := results.stored(session, name):
            topics = (
                replace(each, rejected_with=None) if each.rejected_with == key else each
                for each in coverage.topics
            )
            results.store(session, name, replace(coverage, topics=tuple(topics)))


def accepted_outside_the_suite(session: Session, watch: Watch) -> list[str]:
    """The YAML of each accepted case that no case file holds, and that was not retired."""
    known = watch.all_keys.keys() | retired_ids(watch.project.root, watch.suite_name)
    accepted = session.traffic(watch.suite_name).accepted_cases().values()
    return [text for text in accepted if _id_in(text) not in known]


def _id_in(text: str) -> str:
    ((case,),) = parse_yaml(text, Path("accepted"))
    return str(case["case_id"])
