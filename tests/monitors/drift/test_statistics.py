import json
from datetime import timedelta

import numpy as np
import pytest
from pydantic import TypeAdapter

from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.monitors.drift.scopes import screen
from driftwatch.monitors.drift.tier import decide
from driftwatch.records.cases import Tier
from driftwatch.records.counts import CaseCounts, Tally
from driftwatch.stats.falls import Backoff, Dismissal, Fall, Lead, ScopeKind, fall_in_words
from driftwatch.stats.history import History
from driftwatch.stats.inquiry import answer
from driftwatch.stats.policy import Policy
from tests.support.data import needs_data, recording
from tests.support.histories import (
    HOURLY,
    NIGHTLY,
    START,
    SimulatedWatch,
    cases,
    erring,
    measured,
    runs_of,
)

SIX = cases(6)
ONE_BROKEN = SIX | {"a2": 0}
EVERY_SECOND = Policy.for_daemon(0.02, 1, dict.fromkeys(Tier, 31_536_000), Tier.SMOKE)


def scopes(fall):
    return [(scope.kind, scope.name) for scope in fall.scopes]


def leads(history, backoff=None):
    return screen(Comparison(history, NIGHTLY), backoff or Backoff())


def test_an_unchanged_suite_buys_no_fresh_attempts():
    watcher = SimulatedWatch(SIX | {"a0": 0})
    assert [watcher.run(SIX | {"a0": 0}) for _ in range(20)] == [None] * 20


@pytest.mark.parametrize("policy", [HOURLY, EVERY_SECOND, Policy.for_gate(0.02)])
@pytest.mark.parametrize("quiet", [0, 1, 15, 16, 140])
def test_a_broken_case_pages_on_the_first_run_on_any_schedule(policy, quiet):
    fall = SimulatedWatch(SIX, policy).skip(SIX, quiet).run(ONE_BROKEN)
    assert [(case.case_id, case.now) for case in fall.cases] == [("a2", Tally(0, 3))]
    assert fall.onset_run_id == f"run{quiet}"


def test_a_thin_baseline_buys_more_fresh_attempts_of_a_broken_case():
    thin, usual = (SimulatedWatch(SIX, Policy.for_gate(0.02), repeats) for repeats in (3, 10))
    assert isinstance(thin.run(ONE_BROKEN), Fall)
    assert isinstance(usual.run(ONE_BROKEN), Fall)
    assert (thin.fresh_attempts("a2"), usual.fresh_attempts("a2")) == (9, 3)


def test_runs_of_one_attempt_catch_a_broken_case():
    assert isinstance(SimulatedWatch(SIX, HOURLY, repeats=1).run(ONE_BROKEN), Fall)


def test_a_fall_that_fresh_attempts_do_not_show_is_dismissed():
    assert SimulatedWatch(SIX).run(cases(6, 0), fresh=SIX) == Dismissal("not_reproduced")


def test_a_blip_that_is_over_buys_no_more_fresh_attempts():
    watcher = SimulatedWatch(SIX).skip(SIX, 5)
    watcher.run(cases(6, 0), fresh=SIX)
    assert [watcher.run(SIX) for _ in range(20)] == [None] * 20


def test_fresh_attempts_that_err_give_no_verdict():
    watcher = SimulatedWatch(SIX)
    assert watcher.run(ONE_BROKEN, dict.fromkeys(SIX, erring)) == Dismissal("no_verdict")
    assert watcher.fresh_attempts("a2") == 9


@pytest.mark.parametrize("fresh", [0.67, 1], ids=["a collapse", "a blip"])
def test_a_clear_answer_costs_one_run_of_fresh_attempts(fresh):
    watcher = SimulatedWatch(cases(40)).skip(cases(40), 30)
    found = watcher.run(cases(40, 0.67), cases(40, fresh))
    assert isinstance(found, Dismissal if fresh == 1 else Fall)
    assert watcher.plans == [cases(40, 3)]


def test_a_fall_of_steady_cases_pages_though_lucky_flaky_cases_hide_it_in_the_run():
    steady, flaky = cases(28), {f"a{number}": 0.5 for number in range(28, 40)}
    watcher = SimulatedWatch(steady | flaky, repeats=4).skip(steady | flaky, 30)
    slipping = steady | cases(8, 0.7)
    fall = watcher.run(slipping | flaky | {f"a{n}": 0.75 for n in range(28, 34)}, slipping | flaky)
    assert fall.scopes[0].baseline.rate - fall.scopes[0].now.rate > 0.02


def test_a_creep_too_slow_for_the_latest_runs_shows_against_the_first_ones():
    watcher = SimulatedWatch(SIX, HOURLY, rng=np.random.default_rng(0))
    watcher.skip(SIX, 64).skip(cases(6, 0.94), 150)
    latest = History.of(watcher.baseline, watcher.runs[-128:])
    assert all(lead.runs == 1 for lead in leads(latest))
    assert any(isinstance(watcher.run(cases(6, 0.94)), Fall) for _ in range(5))


def test_a_category_that_collapses_pages_while_the_overall_rate_rises():
    before = cases(30, 0.3) | cases(4, 1, "b")
    fall = SimulatedWatch(before).run(cases(30, 1) | cases(4, 0, "b"))
    assert scopes(fall)[0] == ("category", "b")
    assert (fall.scopes[0].baseline, fall.scopes[0].now) == (Tally(40, 0), Tally(0, 12))
    assert fall.case_ids == ("b0", "b1", "b2", "b3")


def test_a_rise_alone_never_pages():
    watcher = SimulatedWatch(cases(30, 0.3))
    assert [watcher.run(cases(30, 1)) for _ in range(10)] == [None] * 10


def test_a_return_to_baseline_after_a_rise_is_no_fall():
    before = SIX | {"a0": 0, "a1": 0}
    assert SimulatedWatch(before).skip(SIX, 40).run(before) is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (cases(100), cases(100) | {"a7": 0}),
        (cases(50), cases(50) | {"a7": 0}),
        (cases(10) | cases(4, 0), cases(10) | {"a7": 0}),
    ],
    ids=["within tolerance", "exactly the tolerance", "in a risen category"],
)
def test_a_broken_case_that_cannot_page_is_reported_and_then_left_alone(before, after):
    watcher = SimulatedWatch(before)
    assert watcher.run(after) == Dismissal("within_tolerance", ("a7",))
    assert not isinstance(watcher.run(after), Fall)
    assert [watcher.run(after) for _ in range(40)] == [None] * 40


def test_a_broken_case_counts_against_its_own_category():
    before = cases(100) | cases(5, 1, "b")
    fall = SimulatedWatch(before).run(before | {"b1": 0})
    assert [case.case_id for case in fall.cases] == ["b1"]


def test_a_criterion_pages_though_its_cases_were_failing_already():
    def judged(repeats, faithful):
        tally = Tally(repeats, 0) if faithful else Tally(0, repeats)
        criteria = {"faithful": tally, "brief": Tally(0, repeats)}
        return {i: CaseCounts("digest", "a", 0, repeats, criteria=criteria) for i in SIX}

    watcher = SimulatedWatch(SIX).add(judged(3, False))
    watcher.baseline = judged(10, True)
    fall = watcher.decide(dict.fromkeys(SIX, lambda repeats: judged(repeats, False)["a0"])).found
    assert scopes(fall) == [("criterion", "faithful")]
    assert {case.case_id for case in fall.cases} == set(SIX)


def test_the_onset_is_the_first_bad_run_even_between_the_splits_screened():
    fall = SimulatedWatch(SIX).skip(SIX, 20).skip(ONE_BROKEN, 10).run(ONE_BROKEN)
    assert (fall.onset_run_id, fall.onset_at) == ("run20", START + timedelta(hours=20))
    assert (fall.cases[0].before, fall.cases[0].now) == (Tally(70, 0), Tally(0, 33))


def test_a_fall_older_than_the_history_is_still_below_the_baseline():
    assert isinstance(SimulatedWatch(SIX, HOURLY).skip(ONE_BROKEN, 140).run(ONE_BROKEN), Fall)


def test_only_cases_that_fell_are_listed_and_the_worst_is_first():
    before = cases(10) | {"a9": 0.5}
    fall = SimulatedWatch(before).run(before | {"a1": 0.3, "a4": 0, "a9": 0.4})
    assert [case.case_id for case in fall.cases] == ["a4", "a1"]


def test_counts_under_another_digest_are_no_evidence():
    edited = measured(ONE_BROKEN) | {"a2": CaseCounts("edited", "a", 0, 3)}
    assert not leads(History.of(measured(SIX, 10), runs_of(edited)))
    reverted = History.of(measured(SIX, 10), runs_of(edited, edited, edited, measured(SIX)))
    assert not leads(reverted)


def test_a_category_is_named_as_the_latest_run_names_it():
    renamed = {i: case._replace(category="new") for i, case in measured(ONE_BROKEN).items()}
    fall = SimulatedWatch(SIX).add(renamed).decide(ONE_BROKEN).found
    assert fall.cases[0].category == "new"


def test_nothing_comparable_raises_no_suspicion():
    assert not leads(History.of({}, runs_of(measured(SIX))))
    assert not leads(History.of(measured(SIX), []))


def test_errors_among_the_easy_cases_are_no_fall():
    chances = cases(10) | cases(10, 0, "b")
    erred = measured(chances) | {i: CaseCounts("digest", "a", errors=3) for i in cases(10)}
    assert not leads(History.of(measured(chances, 10), runs_of(erred)))


def test_a_known_fall_buys_nothing_more_until_it_spreads():
    watcher = SimulatedWatch(SIX, HOURLY).skip(SIX, 3)
    first = watcher.run(ONE_BROKEN)
    assert [watcher.run(ONE_BROKEN) for _ in range(140)] == [None] * 140
    spread = watcher.run(ONE_BROKEN | {"a5": 0})
    assert spread.onset_run_id == "run144"
    both = first.joined(spread)
    assert {case.case_id for case in both.cases} == {"a2", "a5"}
    assert both.onset_run_id == "run3"
    assert watcher.run(ONE_BROKEN | {"a5": 0}) is None


def test_a_fall_that_deepens_keeps_its_first_reference():
    watcher = SimulatedWatch(cases(20))
    first = watcher.run(cases(20, 0.67))
    both = first.joined(watcher.run(cases(20, 0)))
    assert {each.before for each in both.reference} == {Tally(10, 0)}
    assert both.scopes[0].now == Tally(0, 60)


def test_dismissals_of_old_onsets_back_off_further_and_a_long_calm_forgets_them():
    def suspicion(runs):
        return [Lead(ScopeKind.SUITE, "", runs)]

    assert Backoff().after_dismissal(suspicion(8)) == Backoff()
    backoff, pauses = Backoff(), []
    for _ in range(7):
        backoff = backoff.after_dismissal(suspicion(16))
        pauses.append(0)
        while backoff.active:
            backoff, pauses[-1] = backoff.after_run(), pauses[-1] + 1
    assert pauses == [2, 4, 8, 16, 32, 64, 64]
    for _ in range(65):
        backoff = backoff.after_run()
    assert backoff == Backoff()


def test_backing_off_skips_old_onsets_but_not_a_new_break():
    old = SimulatedWatch(SIX).skip(ONE_BROKEN, 40)
    assert leads(old.history())
    assert not leads(old.history(), Backoff(64))
    new = old.skip(ONE_BROKEN | {"a0": 0}, 1).history()
    assert Lead(ScopeKind.CASE, "a0", 1) in leads(new, Backoff(64))


def test_what_is_stored_comes_back_the_same():
    watcher = SimulatedWatch(SIX)
    fall = watcher.run(ONE_BROKEN)
    watcher.run(cases(6, 0))
    for value in (fall, watcher.state, Backoff(4, 1)):
        adapter = TypeAdapter(type(value))
        assert adapter.validate_json(adapter.dump_json(value)) == value


@needs_data
@pytest.mark.parametrize("baseline_repeats", [1, 10])
def test_the_real_change_between_two_gpt4_snapshots_pages(baseline_repeats):
    march, june = (
        {row["id"]: row["reference"] in row["responses"][0] for row in recording(name)}
        for name in ("happy.gpt-4-0314.jsonl", "happy.gpt-4-0613.jsonl")
    )
    watcher = SimulatedWatch(march, baseline_repeats=baseline_repeats)
    assert watcher.run(march) is None
    fall = watcher.run(june)
    assert (fall.scopes[0].baseline.rate, fall.scopes[0].now.rate) == (0.836, 0.352)
    assert {case.case_id for case in fall.cases} == {i for i in march if march[i] > june[i]}
    assert watcher.run(june) is None


@needs_data
@pytest.mark.parametrize("seed", range(5))
def test_the_real_noise_of_an_unchanged_gpt4o_pages_no_one(seed):
    def passes(reply, reference):
        return json.loads(reply)["Answer"].strip("()") == reference

    chances = {
        row["id"]: np.mean([passes(reply, row["reference"]) for reply in row["responses"]])
        for row in recording("mathematics.gpt-4o.jsonl")
    }
    assert sum(chances.values()) == pytest.approx(46.6)
    watcher = SimulatedWatch(chances, HOURLY, rng=np.random.default_rng(seed))
    assert not any(isinstance(watcher.run(chances), Fall) for _ in range(50))


def test_the_worked_example_in_the_manual():
    def attempts(first_slipping, unlucky):
        steady = cases(28) | {f"a{first_slipping + n}": 0.67 for n in range(6)}
        return measured(steady | {f"a{28 + n}": 0.33 if n < unlucky else 0.67 for n in range(12)})

    suite = cases(40, 0.6) | cases(28, 0.99)
    watcher = SimulatedWatch(suite, rng=np.random.default_rng(0)).skip(suite, 30)
    rounds = [attempts(first, 3) for first in (6, 12, 18)]
    inquiry = decide(watcher.state, watcher.add(attempts(0, 0)).history(), NIGHTLY)
    fall = answer(inquiry, lambda plan: rounds.pop(0)).found
    assert (fall_in_words(fall.scopes[0]), rounds) == ("pass rate fell 85.8% → 83.1%", [])
