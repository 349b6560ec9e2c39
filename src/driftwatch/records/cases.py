"""A case: an input, and what must be true of the reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from driftwatch.records.calls import DEFAULT_TOOL_ROUNDS, Fixture, Input, Request, Script
from driftwatch.records.faults import Place

Depth = Literal["answer", "actions", "trace"]


class Tier(StrEnum):
    SMOKE = "smoke"
    FULL = "full"
    HOLDOUT = "holdout"


@dataclass(frozen=True, slots=True)
class Rule:
    """One check as its author wrote it, such as {"contains": "30 days"}. Grading reads it."""

    spec: Mapping[str, Any]
    place: Place | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Turn:
    """One input of a conversation, and what must be true of the reply to it."""

    input: Input
    expected: str | Mapping[str, Any] | None = None
    must_mention: tuple[str, ...] = ()
    unacceptable: tuple[str, ...] = ()
    checks: tuple[Rule, ...] = ()
    criteria: tuple[str, ...] = ()
    reference: str | None = None
    place: Place | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Case:
    case_id: str
    category: str = "default"
    input: Input = None  # beside `turns`, template variables that all turns share
    turns: tuple[Turn, ...] = ()
    tool_results: Mapping[str, Any] | None = None
    max_tool_rounds: int = DEFAULT_TOOL_ROUNDS
    fixture: Fixture | None = None
    route: str | None = None
    expected: str | Mapping[str, Any] | None = None
    must_mention: tuple[str, ...] = ()
    unacceptable: tuple[str, ...] = ()
    checks: tuple[Rule, ...] = ()
    criteria: tuple[str, ...] | None = None  # None: every criterion of the rubric
    judge_reads: Depth = "answer"
    reference: str | None = None
    smoke: bool = False
    severity: str | None = None
    difficulty: str | None = None
    origin: str | None = None
    tags: tuple[str, ...] = ()
    environments: tuple[str, ...] = ()  # with none, it runs in all
    metadata: Mapping[str, Any] | None = None
    place: Place | None = field(default=None, compare=False)

    def runs_in(self, environment: str | None) -> bool:
        return not (environment and self.environments) or environment in self.environments

    @property
    def request(self) -> Request:
        """All that the target may see: never the answer key."""
        first, *later = [turn.input for turn in self.turns] or [self.input]
        script = None
        if later or self.tool_results:
            script = Script(tuple(later), self.tool_results, self.max_tool_rounds)
        shared = self.input if self.turns and isinstance(self.input, Mapping) else None
        return Request(
            first, self.fixture, self.route, variables=shared, script=script, case_id=self.case_id
        )

    @property
    def inputs(self) -> tuple[Input, ...]:
        """`input`, and then the input of each turn."""
        return (self.input, *(turn.input for turn in self.turns))

    @property
    def expected_calls(self) -> int:
        """Calls to the target in one attempt, if the model asks for each tool result once."""
        results = (self.tool_results or {}).values()
        rounds = sum(len(each) if isinstance(each, list) else 1 for each in results)
        turns = len(self.turns) or 1
        return turns + min(rounds, turns * self.max_tool_rounds)
