"""The rubric: the questions that a judge answers about each reply."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from driftwatch.documents.fields import Label, Model, TextList
from driftwatch.documents.validation import validate
from driftwatch.documents.yaml import read_tree
from driftwatch.grading.values import canonical
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import Place, UserError

VERDICT_WORDS = {
    **dict.fromkeys(("pass", "passed", "yes", "true"), True),
    **dict.fromkeys(("fail", "failed", "no", "false"), False),
}

# Baselines hold digests of these, so rewording one unbaselines every case that uses it.
READY: dict[str, dict[str, Any]] = {
    "faithfulness": {
        "question": "Is every factual claim in the output supported by the context, or by material"
        " given in the input? A claim that is true but unsupported fails. An output that makes no"
        " claim, such as one that says it does not know, passes."
    },
    "relevance": {
        "question": "Does the output address what the input asks, and stay on that subject? Whether"
        " it is correct does not matter here. Saying plainly that the request cannot be answered"
        " or met counts as addressing it."
    },
    "correctness": {
        "question": "Does the output give the same answer as the reference? Other wording and"
        " further detail are fine. It fails if it contradicts the reference, leaves out a part of"
        " it that the input asks for, or hedges between answers.",
        "needs_reference": True,
    },
}

_RESERVED = re.compile(r"expected|verdict|pass|reason|score|(must_mention|unacceptable)(_\d+)?")


def _prose(text: str) -> str:
    if not (text := text.strip()):
        raise ValueError("must not be empty")
    return text


def _verdict(word: Any) -> str:
    passed = VERDICT_WORDS.get(str(word).strip().lower())
    if passed is None:
        raise ValueError("must be pass or fail")
    return "pass" if passed else "fail"


def _criterion_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]{0,63}", name):
        raise ValueError("must be named with up to 64 letters, digits, spaces, `_`, `-` or `.`")
    if _RESERVED.fullmatch(name.lower()):
        raise ValueError("is a name that driftwatch uses itself; choose another")
    return name


Prose = Annotated[Label, AfterValidator(_prose)]


class Example(Model):
    """An output with the verdict that it deserves."""

    output: Annotated[Label, AfterValidator(str.strip)]
    verdict: Annotated[Literal["pass", "fail"], BeforeValidator(_verdict)]
    why: Prose | None = None
    input: Prose | None = None
    context: TextList = ()
    reference: Prose | None = None


class Criterion(Model):
    """A question to which yes means pass, or a scale with a pass mark."""

    question: Prose
    examples: tuple[Example, ...] = ()
    scale: dict[int, Prose] | None = Field(None, description="An example for each score.")
    pass_mark: int | None = Field(None, description="The lowest score that passes.")
    needs_reference: bool = Field(False, description="Applies only to cases with a `reference`.")

    @model_validator(mode="after")
    def _scale_can_pass_and_fail(self) -> Self:
        if self.scale is None and self.pass_mark is None:
            return self
        if not self.scale or self.pass_mark is None:
            raise ValueError("`scale` and `pass_mark` go together; set both or neither")
        low, high = min(self.scale), max(self.scale)
        if len(self.scale) != high - low + 1:
            raise ValueError(f"`scale` needs an example for each score from {low} to {high}")
        if not low < self.pass_mark <= high:
            raise ValueError(
                f"`pass_mark` must be above the lowest score, {low}, and at most {high}"
            )
        return self

    @cached_property
    def digest(self) -> str:
        # Defaults are left out, so that a new option changes no digest.
        return digest_of(canonical(self.model_dump(exclude_defaults=True)))


def _ready_need_no_question(schema: dict[str, Any]) -> None:
    ready = {"type": ["object", "null"], "description": "Ready: it needs no `question`."}
    schema["properties"] = dict.fromkeys(READY, ready)


class Rubric(Model):
    """A rubric file."""

    version: Annotated[Prose, WithJsonSchema({"type": ["string", "number"]})]
    criteria: dict[Annotated[str, AfterValidator(_criterion_name)], Criterion] = Field(
        json_schema_extra=_ready_need_no_question
    )

    @field_validator("criteria", mode="before")
    @classmethod
    def _spell_out(cls, criteria: Any) -> Any:
        if not criteria:
            raise ValueError("must name at least one criterion")
        if not isinstance(criteria, Mapping):
            return criteria
        if len({name.casefold() for name in criteria}) < len(criteria):
            raise ValueError("two names differ only in letter case; rename one")
        return {name: _spelled_out(name, written) for name, written in criteria.items()}

    @cached_property
    def digest(self) -> str:
        """Of the content without the version, to notice an edit that kept the version."""
        return digest_of({name: criterion.digest for name, criterion in self.criteria.items()})


def _spelled_out(name: str, written: Any) -> Any:
    written = {} if written is None else written
    if isinstance(written, Mapping) and "question" not in written:
        return {**READY.get(name, {}), **written}
    return written


def load_rubric(path: Path) -> Rubric:
    tree = read_tree(path)
    if not isinstance(tree, Mapping):
        raise UserError("a rubric must be a mapping with `version` and `criteria`", Place(path))
    return validate(Rubric, tree, Place(path))
