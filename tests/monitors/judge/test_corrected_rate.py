"""The corrected pass rate, from the daemon's recheck to `status` and the pages."""

from datetime import timedelta

import pytest

from driftwatch.app.reports.status import status_json
from driftwatch.monitors.judge import errors as judge_errors
from driftwatch.records.cases import Tier
from driftwatch.web.report import run_report
from tests.support import judges
from tests.support.chat_server import ChatServer
from tests.support.timeline import START, timeline
from tests.web.site import site


@pytest.fixture
async def line(tmp_path):
    """Its judge passes everything, of which people pass three in four."""
    with ChatServer(judges.LENIENT, "judge-1") as judge:
        settings = judges.judge_settings(tmp_path, judge)
        judges.write_labels(tmp_path, judges.some_labels(START - timedelta(days=1), 18, 6))
        async with timeline(tmp_path, judges.judged_cases(4), judge=settings, repeats=2) as line:
            line.judge = judge
            await line.load()
            await line.advance(days=1)
            yield line


def full(line):
    return next(each for each in line.status().tiers if each.tier is Tier.FULL)


async def test_it_stands_beside_the_raw_rate(line):
    tier = status_json(line.status())["tiers"]["full"]
    assert (tier["pass_ratio"], tier["corrected"]["estimate"]) == (1, 0.75)
    assert "100.0% (8/8), no baseline; corrected for the judge 75.0% (" in full(line).in_words
    page = line.read(lambda session: run_report(session, full(line).last, None, line.now))
    assert "<dt>Corrected for the judge</dt><dd>75.0% (" in page
    async with site(line) as web:
        assert "Corrected for the judge: 75.0% (" in await web.text("/")


async def test_one_judges_errors_do_not_correct_another(line):
    earlier = full(line).last
    line.judge.model, line.judge.answer = "judge-2", judges.FAIR
    await line.advance(days=1)
    assert full(line).corrected.estimate == 1
    assert line.read(lambda session: judge_errors.corrected(session, earlier)) is None
