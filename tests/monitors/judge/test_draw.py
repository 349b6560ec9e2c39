from datetime import UTC, datetime

import pytest

from driftwatch.monitors.judge.draw import Graded, draw
from driftwatch.suites.labels import Item

NOW = datetime(2026, 3, 1, tzinfo=UTC)


def replies(case, category, passes, fails):
    for n in range(passes + fails):
        output = "right" if n < passes else "wrong"
        item = Item(f"{case}-{n}", "", output, ("correct",), NOW, category=category, case_id=case)
        yield Graded(item, frozenset(["correct"] if output == "wrong" else []))


def test_weights_undo_the_mix_of_verdicts_categories_and_tiers():
    graded = [each for n in range(80) for each in replies(f"big{n}", "big", 3, 0)]
    graded += [each for n in range(10) for each in replies(f"hourly{n}", "small", 180, 20)]
    graded += [each for n in range(10) for each in replies(f"broken{n}", "small", 0, 3)]
    items = draw(graded, 40, ())

    def share(holds):
        return sum(item.weight for item in items if holds(item)) / len(items)

    assert sum(item.output == "wrong" for item in items) == 20
    assert share(lambda item: item.output == "wrong") == pytest.approx(0.11, abs=0.002)
    assert share(lambda item: item.category == "big") == pytest.approx(0.8, abs=0.005)
