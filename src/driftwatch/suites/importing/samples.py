"""The datasets of OpenAI Evals, Inspect and DeepEval: an input and an answer in each record.

All three keep the way of comparing reply and answer in code, so it is chosen here.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from string import ascii_uppercase
from typing import Any

from driftwatch.documents.sheets import column_name
from driftwatch.documents.tree import as_json
from driftwatch.records.faults import Place
from driftwatch.suites.case_ids import slug
from driftwatch.suites.importing.conversion import (
    Conversion,
    Draft,
    NotCarriedError,
    listed,
    literal,
    mapping,
    text,
)


class Match(StrEnum):
    EXACT = "exact"
    START = "start"
    END = "end"
    CONTAINS = "contains"
    MEANING = "meaning"


_MEANINGS = {
    Match.EXACT: "must equal the answer",
    Match.START: "must start with the answer",
    Match.END: "must end with the answer, in any letter case",
    Match.CONTAINS: "must hold the answer, in any letter case",
    Match.MEANING: "must convey the answer, in any wording",
}

Record = dict[str, Any]


def convert_samples(
    tool: str, records: Iterable[tuple[Place, Any]], match: Match | None, into: Conversion
) -> None:
    read, usual = TOOLS[tool]
    for place, written in records:
        into.reserve(1, place)
        with into.carrying("the sample", place):
            # What a reader leaves in the record is kept as metadata.
            record = {
                column_name(key): value
                for key, value in mapping(written, "it").items()
                if value not in (None, "", [], {})
            }
            draft = Draft(place)
            answers = [text(answer, "an answer") for answer in read(record, draft, into)]
            if answers:
                # Several answers are spellings of one thing, as a rule, and need no judge.
                several = Match.CONTAINS if usual is Match.MEANING and answers[1:] else usual
                _expect(answers, match or several, draft, into)
            _keep_the_rest(record, draft, into)
            into.add(draft)


def _input(record: Record) -> Any:
    if "input" not in record:
        raise NotCarriedError("it has no `input`; rename the field that holds it")
    return record.pop("input")


def _openai_evals(record: Record, draft: Draft, into: Conversion) -> list[Any]:
    draft.input = _input(record)
    if "completion" in record:
        raise NotCarriedError("it has a ready `completion`, so it tests a grader and not a target")
    return listed(record.pop("ideal", None))


def _inspect(record: Record, draft: Draft, into: Conversion) -> list[Any]:
    draft.input = _input(record)
    for message in listed(draft.input):
        parts = listed(message.get("content")) if isinstance(message, dict) else []
        if any(isinstance(part, dict) and part.get("type") != "text" for part in parts):
            raise NotCarriedError("its messages hold more than text; give a file as `input_file`")
    for key in ("sandbox", "files", "setup"):
        if record.pop(key, None):
            into.lose(f"`{key}` of the sample: cases have no sandbox to prepare", draft.place)
    answers = listed(record.pop("target", None))
    if "choices" not in record:
        return answers
    _multiple_choice(record.pop("choices"), answers, draft, into)
    return []


def _multiple_choice(written: Any, answers: list[Any], draft: Draft, into: Conversion) -> None:
    choices = written.split(",") if isinstance(written, str) else listed(written)
    lettered = dict(
        zip(ascii_uppercase, (text(c, "a choice").strip() for c in choices), strict=False)
    )
    right = text(answers[0], "`target`").strip().upper() if len(answers) == 1 else None
    if right not in lettered or len(choices) > len(lettered):
        raise NotCarriedError("with `choices`, `target` must be the letter of one of up to 26")
    draft.title = question = text(draft.input, "with `choices`, `input`")
    options = "\n".join(f"{letter}) {choice}" for letter, choice in lettered.items())
    draft.input = f"{question}\n\n{options}\n\nEnd your reply with the line ANSWER: <letter>"
    last_answer = rf"(?is)ANSWER\**\s*:\W*{right}\b(?!.*ANSWER\s*:)"
    draft.checks.append(into.vetted({"regex": last_answer, "name": "choice"}, draft.place))
    into.note("Choices were written into each input, with the form that the answer must take.")


def _deepeval(record: Record, draft: Draft, into: Conversion) -> list[Any]:
    if "scenario" in record or "turns" in record:
        raise NotCarriedError("it is a conversation with a simulated user")
    draft.input = _input(record)
    if isinstance(name := record.get("name"), str):
        draft.title = name
    for tool in listed(record.pop("expected_tools", None)):
        with into.carrying("one of `expected_tools`", draft.place):
            name = text(mapping(tool, "it").get("name"), "its `name`")
            draft.checks.append(into.vetted({"tool_called": name}, draft.place))
            if tool.get("input_parameters") or tool.get("inputParameters"):
                into.note("Expected tools are checked by name; add `arguments` to check those.")
    expectations = mapping(record.pop("expectations", None), "`expectations`")
    for key, field in {
        "must": "must_mention",
        "must_not": "unacceptable",
        "mustNot": "unacceptable",
    }.items():
        for condition in listed(expectations.get(key)):
            draft.state(field, requirement(text(condition, "an expectation")))
    if record.pop("expected_labels", None):
        into.lose("`expected_labels` of the sample: they need a classifier", draft.place)
    return listed(record.pop("expected_output", None))


def requirement(condition: str) -> str:
    """A condition such as "Be polite", put so that a judge does not look for it in the reply."""
    return f"A reply that meets this requirement: {condition.strip()}"


TOOLS: Mapping[str, tuple[Callable[[Record, Draft, Conversion], list[Any]], Match]] = {
    "openai-evals": (_openai_evals, Match.START),
    "inspect": (_inspect, Match.MEANING),
    "deepeval": (_deepeval, Match.MEANING),
}


def _expect(answers: list[str], match: Match, draft: Draft, into: Conversion) -> None:
    into.note(f"A reply {_MEANINGS[match]} (--match {match}); the file itself does not say.")
    first, *others = answers
    if match is Match.MEANING:
        either = "Any one of these answers: " + "; ".join(answers)
        draft.state("must_mention", either if others else first)
        draft.fields["reference"] = first
        return
    any_answer = f"(?:{'|'.join(literal(answer.strip()) for answer in answers)})"
    specs: dict[Match, dict[str, Any]] = {
        Match.EXACT: {"one_of": answers} if others else {"equals": first},
        Match.START: {"regex": rf"\A\s*{any_answer}"}
        if others
        else {"starts_with": first.lstrip()},
        Match.END: {"regex": rf"(?i){any_answer}\W*\Z"},
        Match.CONTAINS: {"contains_any": {"value": answers, "ignore_case": True}}
        if others
        else {"icontains": first},
    }
    draft.checks.append(into.vetted(specs[match], draft.place))


def _keep_the_rest(record: Record, draft: Draft, into: Conversion) -> None:
    if isinstance(given := record.pop("id", None), str):
        # Every dataset has a sample 1.
        bare_number = re.fullmatch(r"\d+", given)
        draft.fields["case_id"] = f"{slug(draft.place.file.stem)}-{given}" if bare_number else given
    metadata: dict[str, Any] = {}
    for key in ("metadata", "additional_metadata"):
        if isinstance(record.get(key), dict):
            metadata.update(record.pop(key))
    for key in sorted(record)[:20]:
        into.note(f"`{key[:80]}` is kept under `metadata`, which neither target nor judge sees.")
    metadata.update(record)
    if isinstance(metadata.get("category"), str):
        draft.fields["category"] = metadata.pop("category")
    draft.fields["metadata"] = as_json(metadata) or None
