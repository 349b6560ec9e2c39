import random

import pytest

from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.stats.falls import Fall
from tests.support.histories import HOURLY, NIGHTLY, SimulatedWatch, cases

SUITE = cases(5) | cases(5, 1, "b")


@pytest.mark.parametrize("repeats", [2, 3])
@pytest.mark.parametrize("seed", range(8))
def test_a_run_pages_exactly_when_a_case_has_newly_broken(seed, repeats):
    draw = random.Random(seed)
    watch, broken = SimulatedWatch(SUITE, draw.choice([HOURLY, NIGHTLY]), repeats=repeats), set()
    for _ in range(25):
        earlier = broken
        if draw.random() < 0.5:
            broken = broken - set(draw.sample(sorted(broken), draw.randint(0, len(broken))))
        if draw.random() < 0.4:
            broken = broken | set(draw.sample(sorted(SUITE), draw.randint(1, 3)))
        found = watch.run(SUITE | dict.fromkeys(broken, 0))
        assert isinstance(found, Fall) == bool(broken - earlier)
        listed = {case.case_id for case in watch.state.fall.cases} if watch.state.fall else set()
        assert listed == broken
    assert (
        Comparison(
            watch.history().without(watch.state.exclusions), NIGHTLY, watch.state.fall
        ).noise.quantile(0.5)
        <= 0.2
    )
