"""Which checks and criteria give a number, and which way that number is good."""

from collections.abc import Iterable, Mapping

from driftwatch.grading.checks.base import Better
from driftwatch.grading.clauses import Clause
from driftwatch.grading.rubric import Criterion


def measures_of(clauses: Iterable[Clause], criteria: Mapping[str, Criterion]) -> dict[str, Better]:
    checks = ({clause.name: better} for clause in clauses if (better := clause.better))
    scales: dict[str, Better] = {name: "higher" for name, each in criteria.items() if each.scale}
    return merged([*checks, scales])


def merged(groups: Iterable[Mapping[str, Better]]) -> dict[str, Better]:
    """Checks of one name that disagree on the good direction have none."""
    measures: dict[str, Better] = {}
    for group in groups:
        for name, better in group.items():
            measures[name] = better if measures.get(name, better) == better else "neither"
    return measures
