"""A simulated critical case, taken through the real rule for its retests."""

import numpy as np
from numpy.random import Generator

from driftwatch.monitors.critical.statistics import CLEAN_RUNS_TO_RESOLVE, CriticalPolicy
from driftwatch.records.counts import Tally
from driftwatch.stats.history import HISTORY_RUNS
from driftwatch.stats.reproduce import FIRST_ROUND, SECOND_ROUND


def critical_pages(
    rng: Generator, policy: CriticalPolicy, chance: float, baseline: Tally, runs: int
) -> int:
    """The pages of one unchanged case, in so many runs after its baseline."""
    failures = rng.binomial(policy.repeats, 1 - chance, runs)
    first, second = (rng.binomial(each, 1 - chance, runs) for each in (FIRST_ROUND, SECOND_ROUND))
    # The runs that end an incident: the last of enough clean ones in a row.
    recent = np.convolve(failures, np.ones(CLEAN_RUNS_TO_RESOLVE))[:runs]
    ends = np.append(np.flatnonzero(recent == 0), runs)
    counts = np.array([policy.repeats - failures, failures])
    pages, open_until = 0, -1
    for run in np.flatnonzero(failures * first).tolist():
        if run <= open_until:
            continue
        held = counts[:, max(run - HISTORY_RUNS + 1, 0) : run].sum(axis=1)
        needed = policy.failures_needed(baseline.plus(Tally(*held.tolist())), run, pages > 0)
        if first[run] + second[run] >= needed:
            pages, open_until = pages + 1, int(ends[ends.searchsorted(run)])
            counts[:, run:open_until] = 0  # an incident's runs are left out of the history
    return pages
