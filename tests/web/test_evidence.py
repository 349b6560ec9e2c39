"""What an incident's page and its charts show of before and after."""

import html
import json
import re

from aiohttp import web as http

from tests.support.chat_server import completion
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline
from tests.web.site import site

REFUND = {"name": "refund", "parameters": {"type": "object"}}


def conversation(number):
    calls = {"tool_called": {"name": "refund", "arguments": {"order": 4411}}}
    turns = [{"input": "hello"}, {"input": "refund it", "checks": [calls]}]
    return {"case_id": f"c{number}", "turns": turns, "tool_results": {"refund": "done"}}


async def test_a_wrong_argument_at_turn_two_is_shown_and_marked(tmp_path):
    order = 4411

    async def assistant(request):
        if (await request.json())["messages"][-1]["content"] != "refund it":
            return http.json_response(completion("All done."))
        function = {"name": "refund", "arguments": json.dumps({"order": order})}
        calls = [{"id": "1", "type": "function", "function": function}]
        return http.json_response(completion(None, tool_calls=calls))

    async with timeline(tmp_path, [conversation(n) for n in range(4)]) as line:
        line.folder.watch["target"]["tools"] = [REFUND]
        line.server.raw = assistant
        await line.approve(repeats=6)
        order = 1144
        await line.advance(days=1)
        async with site(line) as web:
            page = html.unescape(await web.text("/incidents/1"))
        printed = line.folder.run("incidents", "show", 1).stdout

    assert "After in turn 2" in page
    assert '[calls refund {"order": <mark>4411</mark>}]' in page
    assert '[calls refund {"order": <mark>1144</mark>}]' in page
    told = next(text for text in line.slack.texts() if "fell" in text)
    assert '[calls refund {"order": 1144}] All done.' in told
    assert "What differs: 4411 → 1144" in told
    assert "what differs: 4411 → 1144" in printed


async def test_a_signals_chart_draws_each_baseline_over_its_own_runs(tmp_path):
    tokens = 40
    async with timeline(tmp_path, numbered_cases(4)) as line:
        line.server.raw = lambda _: http.json_response(
            completion("right") | {"usage": {"prompt_tokens": 10, "completion_tokens": tokens}}
        )
        await line.approve()
        await line.advance(days=2)
        tokens = 164
        await line.approve()
        await line.advance(days=2)
        async with site(line) as web:
            page = await web.text("/watches/bot")

    chart = next(each for each in page.split("<figure") if "<b>completion_tokens</b>" in each)
    first, second = re.findall(r'class="baseline" d="M([\d.]+) ([\d.]+)H([\d.]+)"', chart)
    heights = re.findall(r'<circle cx="[\d.]+%" cy="([\d.]+)%"', chart)
    assert (first[1], second[1]) == (heights[0], heights[-1])
    assert first[1] != second[1]
    assert first[2] == second[0]
