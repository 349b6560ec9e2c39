"""Drawn histories of falls in three environments, with kills and outages of Slack.

Cases are steady, so the oracle is plain. After each round, every new fall in a region has been
named in Slack, and on-call has been called for its cases within the time that a group lasts.
"""

import os
import random
from datetime import timedelta

import pytest

from driftwatch.app.commands import incidents
from driftwatch.app.delivery.groups import TOGETHER
from tests.support.fleet import fleet
from tests.support.projects import numbered_cases

SEEDS = int(os.environ.get("DRIFTWATCH_TEST_HISTORIES", "2"))
HARMS = [frozenset({f"q{n}", f"q{n + 1}"}) for n in range(0, 8, 2)]
REGIONS = ("eu", "us")


async def deliver(found, draw):
    trouble = draw.choice([None, None, "kill", "outage"])
    if trouble == "kill":
        await found.kill_while_sending()
    elif trouble == "outage":
        found.slack.failure = 500
        await found.sender.deliver_all()
        found.slack.failure = None
    found.now += timedelta(minutes=3 if trouble else 0)
    await found.sender.deliver_all()
    return trouble


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
async def test_no_harm_is_hidden_by_a_group_or_lost_in_a_kill(tmp_path, seed):
    draw, called_at, story = random.Random(seed), {}, []
    async with fleet(tmp_path, numbered_cases(8), drift={"remind_every": "30d"}) as found:
        await found.approve()
        for _ in range(10):
            found.now += timedelta(minutes=draw.choice([0, 0, 60]))
            common, new = draw.choice(HARMS), {}
            for name in draw.sample(sorted(found.broken), draw.randint(1, 3)):
                harm = common if draw.random() < 0.7 else draw.choice(HARMS)
                if not harm <= found.broken[name]:
                    found.broken[name], new[name] = found.broken[name] | harm, harm
            calls, texts = len(found.calls()), len(found.slack.messages)
            await found.run(*(f"bot@{name}" for name in new), deliver=False)
            story.append((found.now, new, await deliver(found, draw)))

            said, calls = "\n".join(found.slack.texts()[texts:]), len(found.calls()) - calls
            harms = {harm for name, harm in new.items() if name in REGIONS}
            untold = {
                h for h in harms if h not in called_at or found.now - called_at[h] > 2 * TOGETHER
            }
            assert all(f"bot@{name}" in said for name in new), story
            assert len(untold) <= calls <= len(new.keys() & REGIONS), story
            called_at |= dict.fromkeys(harms, found.now)

            standing = [each for each in found.incidents() if not each.resolved_at]
            if standing and draw.random() < 0.5:
                own = draw.choice(standing)
                await found.watchers[own.watch].transact(
                    lambda tx, number=own.id: incidents.acknowledge(tx, number, "on-call")
                )
            if draw.random() < 0.3:
                found.broken = {name: set() for name in found.broken}
                await found.run()
                assert all(each.resolved_at for each in found.incidents()), story
                called_at = {}
