"""How many fresh replies a suspected change, or suspected damage, is given."""

from collections.abc import Collection

from driftwatch.stats.inquiry import Plan

ROUNDS = (1, 2)  # the size of each, in multiples of the first
_FRESH_A_CASE, _FRESH_IN_ALL = 3, 18  # the least of each, in the first round


def plan_of_round(cases: Collection[str], size: int) -> Plan:
    return dict.fromkeys(cases, size * max(_FRESH_A_CASE, -(-_FRESH_IN_ALL // len(cases))))
