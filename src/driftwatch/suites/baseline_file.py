"""The baseline file: JSON laid out for a person to review in a diff."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PlainValidator,
    PositiveInt,
    field_validator,
)

from driftwatch.documents.fields import Model
from driftwatch.documents.files import read_text
from driftwatch.documents.validation import validate
from driftwatch.records.baselines import Baseline, GapReference
from driftwatch.records.calls import Identity, Usage
from driftwatch.records.codec import to_json
from driftwatch.records.counts import NO_TALLIES, CaseCounts, Counts, Tally, by_check, total
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import Place, UserError
from driftwatch.records.signals import NO_FIGURES, TIMES, Figure, levels, rounded

FORMAT_VERSION = 3  # format 2 has no `grading_revision`, and format 1 no `signals` either

_TALLY = re.compile(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*")
_REMEDY = "restore it from version control, or delete it and run `driftwatch baseline record`"


def _parse_tally(text: Any) -> Tally:
    found = _TALLY.fullmatch(str(text))
    if not found or int(found[1]) > int(found[2]):
        raise ValueError('must be passes out of attempts, such as "35/36"')
    return Tally(int(found[1]), int(found[2]) - int(found[1]))


def _in_utc(at: datetime | date) -> datetime:
    at = at if isinstance(at, datetime) else datetime.combine(at, time())
    return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)


_Tally = Annotated[Tally, PlainValidator(_parse_tally)]
_Moment = Annotated[datetime, AfterValidator(_in_utc)]
_Figure = tuple[
    Annotated[float, Field(gt=-1e101, lt=1e101)],
    Annotated[float, Field(ge=0, lt=1e101)],
    PositiveInt,
]
_Version = Annotated[str | None, BeforeValidator(lambda v: v if v is None else str(v))]


class _Case(Model):
    passed: _Tally
    category: str
    digest: str
    errors: NonNegativeInt = 0
    criteria: Mapping[str, _Tally] = {}
    signals: Mapping[str, _Figure] = {}

    @field_validator("signals")
    @classmethod
    def _times_are_positive(cls, signals: Mapping[str, _Figure]) -> Mapping[str, _Figure]:
        if any(signals[name][0] <= 0 for name in TIMES if name in signals):
            raise ValueError("a time must be more than 0")
        return signals


class _Batch(Model):
    batch: str
    recorded: _Moment
    accepted_by: str | None = None
    reason: str | None = None
    grading_revision: PositiveInt = 1
    holdout: Mapping[str, _Case]
    tuned: Mapping[str, _Case]


class _File(Model):
    format_version: int = FORMAT_VERSION
    recorded: _Moment
    approved_by: str
    reason: str = ""
    target: Identity | None = None
    reviewer_model: str | None = None  # a summary-only file names its target so
    judge: Identity | None = None
    rubric_version: _Version = None
    rubric_digest: str | None = None
    grading_revision: PositiveInt = 1
    overall: _Tally
    by_category: Mapping[str, _Tally] = {}
    criteria: Mapping[str, _Tally] = {}  # for the reader: the sums of the cases' own
    signals: Mapping[str, float] = {}  # for the reader: the means of the cases' own
    versions: Mapping[str, str] = {}
    setup: Mapping[str, str] = {}
    attempts: NonNegativeInt = 0
    usage: Usage = Usage()
    judge_usage: Usage = Usage()
    cases: Mapping[str, _Case] = {}
    holdout: tuple[_Batch, ...] = ()


def read_baseline(path: Path) -> Baseline | None:
    """None where none has been recorded."""
    return parse_baseline(read_text(path), path) if path.exists() else None


def parse_baseline(text: str, path: Path) -> Baseline:
    try:
        tree = json.loads(text)
    except (ValueError, RecursionError) as error:
        problem = "it holds a merge conflict" if "\n<<<<<<<" in f"\n{text}" else str(error)
        place = Place(path, getattr(error, "lineno", None))
        raise UserError(f"not a valid baseline: {problem}; {_REMEDY}", place) from None
    version = tree.get("format_version") if isinstance(tree, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UserError("this baseline is in a later format; upgrade driftwatch", Place(path))
    file = validate(_File, tree, Place(path))
    cases = _counts(file.cases)
    if cases and total(cases.values()) != file.overall:
        summed = total(cases.values())
        problem = f"`overall` is {file.overall} but the cases add up to {summed}"
        raise UserError(f"{problem}; {_REMEDY}", Place(path))
    return Baseline(
        recorded=file.recorded,
        approved_by=file.approved_by,
        overall=file.overall,
        by_category=file.by_category,
        reason=file.reason,
        target=file.target or Identity(file.reviewer_model),
        judge=file.judge,
        rubric_version=file.rubric_version,
        rubric_digest=file.rubric_digest,
        setup=file.setup,
        versions=file.versions,
        cases=cases,
        usage=file.usage,
        judge_usage=file.judge_usage,
        attempts=file.attempts,
        holdout=tuple(
            GapReference(
                b.batch,
                b.recorded,
                _counts(b.holdout),
                _counts(b.tuned),
                b.accepted_by,
                b.reason,
                b.grading_revision,
            )
            for b in file.holdout
        ),
        grading_revision=file.grading_revision,
    )


def baseline_json(baseline: Baseline) -> dict[str, Any]:
    criteria = by_check(case._replace(checks=NO_TALLIES) for case in baseline.cases.values())
    signals = levels(_figures(case) for case in baseline.cases.values())
    is_revised = _revision(baseline) or any(map(_revision, baseline.holdout))
    return {
        "format_version": FORMAT_VERSION if is_revised else 2 if signals else 1,
        "recorded": _stamp(baseline.recorded),
        "approved_by": baseline.approved_by,
        "reason": baseline.reason,
        "target": to_json(baseline.target),
        "judge": to_json(baseline.judge),
        "rubric_version": baseline.rubric_version,
        "rubric_digest": baseline.rubric_digest,
        **_revision(baseline),
        "overall": str(baseline.overall),
        "by_category": _written(baseline.by_category),
        "criteria": _written(criteria),
        **({"signals": signals} if signals else {}),
        "versions": dict(baseline.versions),
        "setup": dict(baseline.setup),
        "attempts": baseline.attempts,
        "usage": _usage(baseline.usage),
        "judge_usage": _usage(baseline.judge_usage),
        "cases": _cases(baseline.cases),
        "holdout": [
            {
                "batch": reference.batch,
                "recorded": _stamp(reference.recorded),
                "accepted_by": reference.accepted_by,
                "reason": reference.reason,
                **_revision(reference),
                "holdout": _cases(reference.holdout),
                "tuned": _cases(reference.tuned),
            }
            for reference in baseline.holdout
        ],
    }


def _revision(graded: Baseline | GapReference) -> dict[str, int]:
    return {"grading_revision": graded.grading_revision} if graded.grading_revision > 1 else {}


def baseline_text(baseline: Baseline) -> str:
    # A lone surrogate in a name can only be written as its JSON escape.
    return (
        (_laid_out(baseline_json(baseline), "") + "\n").encode(errors="backslashreplace").decode()
    )


def baseline_digest(baseline: Baseline) -> str:
    """Names an approval, however its file is laid out or its reason worded."""
    counts = {case_id: (c.digest, c.passed, c.failed) for case_id, c in baseline.cases.items()}
    figures = {case_id: _figures(c) for case_id, c in baseline.cases.items() if c.figures}
    named = [_stamp(baseline.recorded), baseline.overall, counts]
    return digest_of([*named, figures] if figures else named)


class _OneLine(dict[str, Any]):
    """Laid out on one line, so that a changed case is one changed line."""


def _laid_out(value: Any, indent: str) -> str:
    inner = indent + "  "
    if type(value) is dict and value:
        lines = [f"{inner}{_laid_out(k, '')}: {_laid_out(v, inner)}" for k, v in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + _laid_out(v, inner) for v in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)


def _cases(counts: Counts) -> dict[str, _OneLine]:
    return {
        case_id: _OneLine(
            passed=str(case.tally),
            **({"errors": case.errors} if case.errors else {}),
            **({"criteria": _written(case.criteria)} if case.criteria else {}),
            category=case.category,
            digest=case.digest,
            **({"signals": _figures(case)} if case.figures else {}),
        )
        for case_id, case in sorted(counts.items())
    }


def _counts(cases: Mapping[str, _Case]) -> Counts:
    return {
        case_id: CaseCounts(
            case.digest,
            case.category,
            case.passed.passed,
            case.passed.failed,
            case.errors,
            criteria=case.criteria or NO_TALLIES,
            figures={name: Figure(*each) for name, each in case.signals.items()} or NO_FIGURES,
        )
        for case_id, case in cases.items()
    }


def _figures(case: CaseCounts) -> dict[str, Figure]:
    return {
        name: Figure(rounded(mean), rounded(deviation), attempts)
        for name, (mean, deviation, attempts) in sorted(case.figures.items())
    }


def _written(tallies: Mapping[str, Tally]) -> dict[str, str]:
    return {name: str(tally) for name, tally in sorted(tallies.items())}


def _usage(usage: Usage) -> _OneLine:
    return _OneLine({name: used and round(used, 6) for name, used in to_json(usage).items()})


def _stamp(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
