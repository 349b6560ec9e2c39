import random
from datetime import UTC, datetime, timedelta

import pytest

from driftwatch.monitors.replies import statistics as replies
from driftwatch.monitors.replies.differences import p_habits
from driftwatch.monitors.replies.pools import by_wording
from driftwatch.monitors.replies.reference import Sight
from driftwatch.monitors.replies.sketches import sketch, sketch_of_verdicts
from driftwatch.stats.inquiry import answer
from tests.support.data import needs_data, recording
from tests.support.voices import WORDS, voice

START = datetime(2026, 1, 1, tzinfo=UTC)
RULES = replies.Rules(1 / 8760 / 3)


def alike(one, other):
    return by_wording([one, one], [other]).alike[0, 2]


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
    assert Watched(1, voice("a", variety=1)).known.sight("q0") is Sight.COMPARED


def habitual(name, opening, share):
    """Any words at all, but this share of its replies begin in its own way."""
    said, chance = voice(name, variety=1), random.Random(name)
    return lambda prompt: (opening if chance.random() < share else "") + said(prompt)


def test_habit_shows_a_swap_among_replies_that_share_nothing_and_is_named():
    old, new = habitual("a", "Certainly! ", 0.7), habitual("b", "Sure, friend. ", 0.7)
    watched = Watched(12, old)
    assert watched.outcomes([old] * 3) == []
    found = watched.run(new).description
    facts = {fact.label: fact for fact in found.facts}
    assert found.share is None
    assert "friend” 0% → " in facts["Came"].text
    assert not any(word in facts["Came"].text for word in WORDS)
    assert facts["Went"].text.startswith("“Certainly!” ")
    assert [label for label, fact in facts.items() if fact.quotes] == ["Came", "Went"]
    assert watched.outcomes([new, new, old, old]) == ["restored"]


def test_the_end_of_a_contraction_is_not_named_as_a_word():
    watched = Watched(12, habitual("a", "Don't worry, it's fine. ", 0.7))
    found = watched.run(habitual("b", "Sure, friend. ", 0.7)).description
    went = next(fact.text for fact in found.facts if fact.label == "Went")
    assert not any(f"“{end}" in went for end in ("t ", "t”", "s ", "s”"))


def test_third_model_is_a_further_change_and_no_return():
    models = [habitual(name, f"{name} says hello. ", 0.7) for name in ("Ann", "Bo", "Cy")]
    assert Watched(12, models[0]).outcomes(models) == ["changed", "changed"]


def test_share_of_replies_from_another_model_is_told_once_as_a_share_and_so_is_its_end():
    old, other, chance = voice("a"), voice("b"), random.Random(1)

    def partly(prompt):
        return (other if chance.random() < 0.16 else old)(prompt)

    watched = Watched(30, old)
    found = (watched.run(partly) or watched.run(partly)).description
    assert 0.11 < found.share < 0.21
    for pair in found.pairs:
        assert alike(sketch(pair.before), sketch(pair.after)) < 0.5
    assert watched.outcomes([partly] * 4) == []
    assert watched.outcomes([old] * 3) == ["restored"]
    assert watched.run(other).description.share is None


def test_p_values_of_unchanged_replies_are_no_smaller_than_chance():
    said, found = habitual("a", "Well, ", 0.5), []
    for _ in range(100):
        pools = [
            by_wording(*([sketch(said("q")) for _ in range(n)] for n in (5, 3))) for _ in "abc"
        ]
        found.append(p_habits(pools))
    assert sum(p < 0.1 for p in found) <= 16
    assert sum(p < 0.5 for p in found) >= 30


def test_pairs_start_near_where_the_replies_part():
    opening, old, new = "the same " * 40, voice("a", 0, 60), voice("b", 0, 60)
    decision = Watched(6, lambda p: opening + old(p)).run(lambda p: opening + new(p))
    assert all(pair.before[:100] != pair.after[:100] for pair in decision.description.pairs)
    assert len(decision.description.pairs) == 3


def test_text_without_spaces_is_compared_by_its_characters():
    assert 0.5 < alike(sketch("退货期限是收货后三十天内"), sketch("退货期限是收货后三十天里")) < 1


def test_same_reason_for_another_verdict_shares_nothing():
    passed, failed = (sketch_of_verdicts([(v, "it keeps to the policy")]) for v in ("pass", "fail"))
    assert alike(passed, failed) == 0


@needs_data
def test_recorded_models_are_told_apart_and_an_earlier_day_is_not():
    def model(name):
        rows, chance = recording(f"worked.{name}.jsonl"), random.Random(1)
        return lambda case: chance.choice(rows[int(case[1:])]["responses"])

    usual = model("gpt-4o")
    assert Watched(46, usual).outcomes([model("gpt-4o-earlier")], repeats=1) == []
    for name in ("gpt-3.5", "gemini-1.5-pro", "llama3-70b"):
        assert Watched(6, usual).outcomes([usual, model(name)]) == ["changed"]


@needs_data
@pytest.mark.slow
def test_recorded_swap_at_temperature_one_is_seen_in_the_first_run():
    def model(name):
        decks = [iter(row["responses"]) for row in recording(f"sampled.{name}.jsonl")]
        return lambda case: next(decks[int(case[1:])])

    assert Watched(20, model("llama-3.1-8b")).outcomes([model("llama-3.2-3b")]) == ["changed"]
