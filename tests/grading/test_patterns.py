import asyncio
import json
import subprocess
import sys
import threading

import pytest

from driftwatch.documents import patterns, worker
from driftwatch.records.faults import UserError
from driftwatch.targets.reply_paths import check_path, find
from tests.grading.support import grade, key

RUNAWAY, BAIT = "^(a|aa)+$", "a" * 200 + "!"


@pytest.mark.parametrize(
    ("spec", "reply"),
    [
        ({"regex": RUNAWAY}, BAIT),
        ({"not_regex": RUNAWAY}, BAIT),
        ({"json_schema": {"items": {"pattern": RUNAWAY}}}, json.dumps([BAIT])),
        (
            {"json_schema": {"additionalProperties": False, "patternProperties": {RUNAWAY: {}}}},
            json.dumps({BAIT: 1}),
        ),
        (
            {
                "json_schema": {
                    "$schema": "http://json-schema.org/draft-07/schema#",
                    "items": {"$ref": "#"},
                    "pattern": RUNAWAY,
                }
            },
            json.dumps([BAIT]),
        ),
        ({"json_path": f"$[?search(@, '{RUNAWAY}')]"}, json.dumps([BAIT])),
    ],
    ids=["regex", "not_regex", "pattern", "patternProperties", "behind a $ref", "in a path"],
)
async def test_a_runaway_pattern_errors_while_the_loop_goes_on(spec, reply, monkeypatch):
    monkeypatch.setattr(patterns, "TIME_LIMIT", 0.2)
    grading, turns = asyncio.create_task(grade(reply, json.dumps(spec))), 0
    while not grading.done():
        await asyncio.sleep(0)
        turns += 1
    assert grading.result().outcome == "error"
    assert "ran for over" in grading.result().reasons[0]
    assert turns > 10


async def test_work_with_no_pattern_is_stopped_at_its_limit_too(monkeypatch):
    monkeypatch.setattr(worker, "TIME_LIMIT", 0.1)
    before = set(threading.enumerate())
    rows = json.dumps([{"n": n} for n in range(20_000)])
    result = await grade(rows, "json_schema: {uniqueItems: true}")
    assert (result.outcome, "took over" in result.reasons[0]) == ("error", True)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


@pytest.mark.parametrize("test", [f"@ =~ /{RUNAWAY}/", f"match(@, '{RUNAWAY}')"])
def test_a_targets_reply_path_has_the_limit_too(test, monkeypatch):
    monkeypatch.setattr(patterns, "TIME_LIMIT", 0.05)
    assert find("$[?@ =~ /A+/i]", [["aa", "ab"]]) == ["aa"]
    with pytest.raises(worker.TooSlowError):
        find(f"$[?{test}]", [[BAIT]])


async def test_a_pattern_that_only_needs_longer_still_decides():
    assert (await grade("ab " * 300_000 + "7 days", r"regex: '\w+\s+days'")).outcome == "pass"


# Each would take about 100 MB, which a machine survives if the refusal should ever break.
HUGE = "(?:a{600}){600}"


@pytest.mark.parametrize(
    "pattern",
    [
        HUGE,
        "a{400000}",
        "(?:" * 17 + "a" + ")+" * 17,
        "(?:[)]{600}?){600,}",
        r"(?:\){600})(?#comment){600}",
        "(?:a{600})(?i){600}",
        "(?x)(?:a{6 0 0} # )\n){600}",
        r"(?fi)[\x00-\uffff]{3000}",
        "a|" * 100_001,
    ],
    ids=lambda pattern: pattern[:24],
)
def test_a_pattern_too_large_to_compile_is_refused(pattern):
    with pytest.raises(UserError, match=r"too large|over the limit"):
        key(json.dumps({"regex": pattern}))


@pytest.mark.parametrize(
    "spec",
    [
        {"json_schema": {"items": {"pattern": HUGE}}},
        {"json_schema": {"patternProperties": {HUGE: {}}}},
        {"json_schema": {"$ref": "#/parts/a", "parts": {"a": {"pattern": HUGE}}}},
        {"json_path": f"$[?search(@, '{HUGE}')]"},
        {"path": f"$[?match(@, '{HUGE}')]", "empty": True},
    ],
)
def test_it_is_refused_wherever_it_is_written(spec):
    with pytest.raises(UserError, match="too large"):
        key(json.dumps(spec))


def test_it_is_refused_in_a_targets_reply_path():
    with pytest.raises(ValueError, match="too large"):
        check_path(f"$[?search(@, '{HUGE}')]")


async def test_one_that_a_reply_supplies_is_an_error():
    reply = json.dumps([{"text": "a", "pattern": HUGE}])
    result = await grade(reply, json.dumps({"json_path": "$[?search(@.text, @.pattern)]"}))
    assert (result.outcome, "too large" in result.reasons[0]) == ("error", True)


@pytest.mark.parametrize(
    "pattern", ["(?:a{0,5000}){1,5000}", "^.{10000,}", r"\d{400}-\d{400}-(\d{4}){400}", "[{]{2}"]
)
def test_large_counts_that_cost_little_are_taken(pattern):
    assert patterns.compiled(pattern).pattern == pattern


def test_a_plain_check_imports_no_heavy_library():
    program = """
import asyncio, sys
from tests.grading.support import grade
assert asyncio.run(grade("a", "contains: a")).outcome == "pass"
print(sorted({"jsonschema", "jsonpath", "regex"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
