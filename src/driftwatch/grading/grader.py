"""Making answer keys: each case's expectations, joined with its watch's checks and judge."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from driftwatch.documents.worker import Worker
from driftwatch.grading.answer_key import AnswerKey, statements
from driftwatch.grading.checks.expectations import HasFields, Mentions
from driftwatch.grading.checks.text import Equals, OneOf
from driftwatch.grading.clauses import Clause
from driftwatch.grading.conversation_key import ConversationKey, case_of_turn
from driftwatch.grading.embedder import Embedder
from driftwatch.grading.judge import Judge
from driftwatch.grading.rubric import Criterion
from driftwatch.grading.rules import RuleReader, check_schema
from driftwatch.grading.values import canonical, is_choice, wanted_fields
from driftwatch.records.cases import Case, Rule
from driftwatch.records.digests import digest_of, digest_of_bytes
from driftwatch.records.faults import Fault, UserError

__all__ = ["AnswerKey", "Grader", "check_schema"]

_NO_CRITERIA: Mapping[str, Criterion] = {}


class Grader:
    def __init__(
        self,
        root: Path,
        rules: Sequence[Rule] = (),
        judge: Judge | None = None,
        embedder: Embedder | None = None,
    ) -> None:
        self.judge = judge
        self.embedder = embedder
        self._worker = Worker()
        self._reader = RuleReader(root, embedder)
        self._clauses = self._read(rules)
        self._digests = {clause.digest for clause in self._clauses}
        self._judge_essence = judge and {
            "requested": judge.target.requested,
            "setup": dict(judge.target.setup),
            "rubric_version": judge.rubric and judge.rubric.version,
        }

    @property
    def files(self) -> set[Path]:
        return self._reader.files

    def answer_key(self, case: Case) -> AnswerKey:
        """The case's key, or a UserError with all of the case's faults."""
        key = self._conversation_key(case) if case.turns else self._key(case, self._clauses)
        if not any(part.clauses or part.judge for part in key.parts):
            raise UserError(
                f"case `{case.case_id}` checks nothing; give it `expected`, `checks` or "
                "`must_mention`, or a criterion of a judge's rubric that applies to it",
                case.place,
            )
        return key

    def _conversation_key(self, case: Case) -> ConversationKey:
        """The watch's checks apply to each turn; those that need a reference, where one is."""
        comparing = tuple(clause for clause in self._clauses if clause.check.needs_reference)
        others = tuple(clause for clause in self._clauses if not clause.check.needs_reference)
        parts = [
            (case_of_turn(case, turn), self._clauses if turn.reference else others)
            for turn in case.turns
        ]
        only_in_turns = not case.reference and any(turn.reference for turn in case.turns)
        parts.append((case, () if only_in_turns else comparing))
        keys: list[AnswerKey] = []
        faults: list[Fault] = []
        for part, shared in parts:
            try:
                keys.append(self._key(part, shared))
            except UserError as error:
                faults += error.faults
        if faults:
            raise UserError(dict.fromkeys(faults))
        *turns, whole = keys
        digest = digest_of([key.digest for key in keys])
        return ConversationKey(
            case, digest, (), None, _NO_CRITERIA, self._worker, turns=tuple(turns), whole=whole
        )

    def _key(self, case: Case, shared: tuple[Clause, ...]) -> AnswerKey:
        faults: list[Fault] = []

        def noting_faults(read: Any, otherwise: Any) -> Any:
            try:
                return read(case)
            except UserError as error:
                faults.extend(
                    Fault(each.message, each.place or case.place) for each in error.faults
                )
                return otherwise

        own: tuple[Clause, ...] = (
            *noting_faults(_expected, ()),
            *noting_faults(self._statements, ()),
            *noting_faults(lambda case: self._read(case.checks), ()),
        )
        criteria = noting_faults(self._criteria, _NO_CRITERIA)
        if not case.reference and any(clause.check.needs_reference for clause in own + shared):
            message = "`similarity` needs a `reference` in the case, or a text in its `to`"
            faults.append(Fault(message, case.place))
        if faults:
            raise UserError(faults)
        judge = self.judge if criteria or case.must_mention or case.unacceptable else None
        digest = self._digest(case, own, criteria, judged=judge is not None)
        return AnswerKey(case, digest, own + shared, judge, criteria, self._worker)

    def _compares_with_reference(self, own: Sequence[Clause]) -> bool:
        return any(clause.check.needs_reference for clause in (*own, *self._clauses))

    def _read(self, rules: Sequence[Rule]) -> tuple[Clause, ...]:
        clauses = self._reader.read(rules)
        if self.judge:
            judged = {"must_mention", "unacceptable", *self.judge.criteria()}
            if clashes := [
                Fault(f"the judge already grades `{clause.name}`; rename the check", rule.place)
                for rule, clause in zip(rules, clauses, strict=True)
                if clause.name in judged
            ]:
                raise UserError(clashes)
        return clauses

    def _statements(self, case: Case) -> list[Clause]:
        """With no judge, statements of meaning are matched as text."""
        stated = statements(case)
        if blank := [field for field, text in stated if not text]:
            raise UserError(f"`{blank[0]}` holds an empty statement; remove it")
        if self.judge:
            return []
        return [
            Clause(field, "mentions", Mentions(value=text), negated=field == "unacceptable")
            for field, text in stated
        ]

    def _criteria(self, case: Case) -> Mapping[str, Criterion]:
        if self.judge is None:
            if case.criteria:
                raise UserError("`criteria` needs a `judge` with a `rubric` in the watch's config")
            return _NO_CRITERIA
        criteria = self.judge.criteria(case.criteria)
        if case.reference:
            return criteria
        needy = [name for name, criterion in criteria.items() if criterion.needs_reference]
        if needy and case.criteria:
            raise UserError(f"criterion `{needy[0]}` needs a `reference` in the case")
        return {name: criterion for name, criterion in criteria.items() if name not in needy}

    def _digest(
        self, case: Case, own: Sequence[Clause], criteria: Mapping[str, Criterion], judged: bool
    ) -> str:
        """Baselines keep this for ever. Whatever is added later must be None by default."""
        fixture, stated = case.fixture, sorted(statements(case))
        reads_deeper = case.judge_reads != "answer" and (judged or stated)
        parts: dict[str, Any] = {
            "input": canonical(case.input) if not isinstance(case.input, str) else case.input,
            "fixture": fixture and [fixture.kind, fixture.name, digest_of_bytes(fixture.content)],
            "route": case.route,
            "rules": sorted(self._digests.union(clause.digest for clause in own)),
            "depth": case.judge_reads if reads_deeper else None,
        }
        if self._compares_with_reference(own):
            parts["reference"] = case.reference
        if case.tool_results:
            parts["tool_results"] = [canonical(case.tool_results), case.max_tool_rounds]
        if judged:
            parts["judge"] = self._judge_essence
            parts["statements"] = stated
            parts["reference"] = case.reference
            parts["criteria"] = {name: criterion.digest for name, criterion in criteria.items()}
        return digest_of({name: part for name, part in parts.items() if part is not None})


def _expected(case: Case) -> list[Clause]:
    expected: Any = case.expected
    if expected is None:
        return []
    if not isinstance(expected, Mapping):
        return [Clause("expected", "equals", Equals(value=expected))]
    if not expected:
        raise UserError("`expected` names no fields; add one, or remove it")
    try:
        fields = wanted_fields(expected)
        if is_choice(expected):
            return [Clause("expected", "one_of", OneOf(value=expected["one_of"]))]
    except ValueError:
        raise UserError("in `expected`, `one_of` must be a list of one or more values") from None
    return [Clause("expected", "fields", HasFields(value=fields))]
