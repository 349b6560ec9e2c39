from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftwatch.stats.schedule import Cron, Every


def at(text):
    return datetime.fromisoformat(text)


def slots(schedule, start, end):
    found = [at(start)]
    while (slot := schedule.next_after(found[-1])) < at(end):
        found.append(slot)
    return found[1:]


def test_weekday_zero_is_sunday():
    assert Cron("0 3 * * 0").next_after(at("2026-03-03T00:00Z")) == at("2026-03-08T03:00Z")


def test_day_of_month_and_weekday_are_joined_with_or():
    days = slots(Cron("0 0 4 * sun"), "2026-03-02T00:00Z", "2026-03-10T00:00Z")
    assert [slot.day for slot in days] == [4, 8]


@pytest.mark.parametrize("day", ["2026-03-29", "2026-10-25"])
def test_hourly_slots_stay_an_hour_apart_through_a_clock_change(day):
    found = slots(Cron("0 * * * *", "Europe/Berlin"), f"{day}T00:00+02:00", f"{day}T08:00+02:00")
    assert [slot - found[0] for slot in found] == [timedelta(hours=n) for n in range(7)]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(["30 2 * * *", "*/20 * * * *", "0 3 * * sun", "@daily"]),
    st.sampled_from([at("2026-03-28T22:00Z"), at("2026-10-24T22:00Z")]),
    st.integers(0, 6 * 3600),
)
def test_now_lies_between_the_latest_slot_and_the_next(expression, start, seconds):
    schedule, now = Cron(expression, "Europe/Berlin"), start + timedelta(seconds=seconds)
    latest = schedule.latest(now)
    assert latest <= now < schedule.next_after(latest) == schedule.next_after(now)


def test_a_year_of_slots_is_counted():
    counts = [Cron(text).runs_per_year for text in ("0 * * * *", "0 2 * * *", "0 3 * * sun")]
    assert counts == [8760, 365, 52]
    assert Cron("* * * * *").runs_per_year == pytest.approx(525_600, rel=0.001)


def test_replicas_agree_on_the_slots_of_a_period():
    every, now = Every(timedelta(seconds=5)), datetime(2026, 1, 1, 0, 0, 7, 300, tzinfo=UTC)
    assert (every.latest(now).second, every.next_after(now).second) == (5, 10)


@pytest.mark.parametrize("text", ["0 * * *", "0 0 30 2 *", "61 * * * *", "* * * * * *"])
def test_a_schedule_that_cannot_be_kept_is_refused(text):
    with pytest.raises(ValueError, match=r"field|Bad"):
        Cron(text)


@pytest.mark.parametrize("name", ["@yearly", "@annually"])
def test_a_yearly_schedule_falls_at_the_start_of_january(name):
    yearly, june = Cron(name), datetime(2026, 6, 1, tzinfo=UTC)
    assert yearly.latest(june) == datetime(2026, 1, 1, tzinfo=UTC)
    assert yearly.next_after(june) == datetime(2027, 1, 1, tzinfo=UTC)
    assert yearly.runs_per_year == 1
