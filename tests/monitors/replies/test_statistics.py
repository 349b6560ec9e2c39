import random
from datetime import UTC, datetime, timedelta

import pytest

from driftwatch.monitors.replies import statistics as replies
from driftwatch.monitors.replies.reference import Sight
from driftwatch.monitors.replies.sketches import shared_words, sketch, sketch_of_verdicts
from driftwatch.stats.inquiry import answer
from tests.support.data import needs_data, recording
from tests.support.voices import WORDS, voice

START = datetime(2026, 1, 1, tzinfo=UTC)
RULES = replies.Rules(1 / 8760 / 3)


class Watched:
    def __init__(self, cases, model):
        self.cases = [f"q{n}" for n in range(cases)]
        self.known = replies.Known().learned(self._draw(model, dict.fromkeys(self.cases, 10)))
        self.recent, self.now = replies.Recent(), START

    def run(self, model, repeats=3):
        """The decision, or None where nothing was suspected."""
        self.now += timedelta(days=1)
        samples = self._draw(model, dict.fromkeys(self.cases, repeats))
        self.known, self.recent, suspected = replies.observe(
            self.known, self.recent, samples, self.now, RULES
        )
        if not suspected:
            return None
        inquiry = replies.confirm(self.known, self.recent, samples, self.now, RULES)
        decision = answer(inquiry, lambda plan: self._draw(model, plan))
        self.known, self.recent = decision.known, decision.recent
        return decision

    def outcomes(self, models, repeats=3):
        found = (self.run(model, repeats) for model in models)
        return [each.outcome for each in found if each and each.outcome != "not_reproduced"]

    def _draw(self, model, plan):
        return {case: [sketch(model(case)) for _ in range(n)] for case, n in plan.items()}


@pytest.mark.parametrize("variety", [0, 0.1, 0.5])
def test_swap_is_reported_once_and_so_is_the_return(variety):
    old, new = voice("a", variety), voice("b", variety)
    watched = Watched(8, old)
    assert watched.outcomes([old] * 10) == []
    assert watched.outcomes([new]) == ["changed"]
    assert watched.outcomes([new] * 6 + [old] * 6) == ["restored"]


def test_new_model_that_says_little_is_seen_and_so_is_the_return():
    old = voice("a")
    assert Watched(6, old).outcomes([lambda _: "yes"] * 3 + [old]) == ["changed", "restored"]


@pytest.mark.parametrize("variety", [0, 0.1, 0.3])
def test_dates_figures_and_a_few_live_words_are_no_change(variety):
    said = voice("a", variety, length=14)

    def on(day):
        date, sky = START + timedelta(days=11 * day, hours=day * 5), WORDS[day]
        today = f"Today is {date:%A, %B %d, %Y at %I:%M %p}. Order a{day}f{day} costs ${day}.50."
        return lambda prompt: f"{today} The sky is {sky}. {said(prompt)}"

    assert Watched(20, on(0)).outcomes(map(on, range(1, 12))) == []


def test_some_cases_of_wholly_live_data_neither_count_nor_hide_a_swap():
    def on(day, name):
        news, said = voice(f"day {day}", 0), voice(name)
        return lambda prompt: (news if int(prompt[1:]) % 4 == 0 else said)(prompt)

    watched = Watched(20, on(0, "a"))
    assert watched.outcomes(on(day, "a") for day in range(1, 9)) == []
    assert watched.outcomes(on(day, "b") for day in range(9, 13)) == ["changed"]


def test_replies_that_are_new_every_day_are_never_taken_for_live_data():
    watched = Watched(6, voice("0"))
    assert watched.outcomes(voice(str(day)) for day in range(1, 6)) == ["changed"] * 5


def test_it_says_why_a_case_cannot_be_compared():
    assert Watched(1, lambda _: "The answer is 42.").known.sight("q0") is Sight.TOO_SHORT
    assert Watched(1, voice("a", variety=1)).known.sight("q0") is Sight.TOO_VARIED


def test_pairs_start_near_where_the_replies_part():
    opening, old, new = "the same " * 40, voice("a", 0, 60), voice("b", 0, 60)
    decision = Watched(6, lambda p: opening + old(p)).run(lambda p: opening + new(p))
    assert all(pair.before[:100] != pair.after[:100] for pair in decision.pairs)
    assert len(decision.pairs) == 3


def test_text_without_spaces_is_compared_by_its_characters():
    assert (
        0.5
        < shared_words(sketch("退货期限是收货后三十天内"), sketch("退货期限是收货后三十天里"))
        < 1
    )


def test_same_reason_for_another_verdict_shares_nothing():
    passed, failed = (sketch_of_verdicts([(v, "it keeps to the policy")]) for v in ("pass", "fail"))
    assert shared_words(passed, failed) == 0


@needs_data
def test_recorded_models_are_told_apart_and_an_earlier_day_is_not():
    def model(name):
        rows, chance = recording(f"worked.{name}.jsonl"), random.Random(1)
        return lambda case: chance.choice(rows[int(case[1:])]["responses"])

    usual = model("gpt-4o")
    assert Watched(46, usual).outcomes([model("gpt-4o-earlier")], repeats=1) == []
    for name in ("gpt-3.5", "gemini-1.5-pro", "llama3-70b"):
        assert Watched(6, usual).outcomes([usual, model(name)]) == ["changed"]
