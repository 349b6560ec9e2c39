"""Moving a watch from litellm to a direct kind."""

import json
from datetime import UTC, datetime

import pytest

from driftwatch.targets.providers.hosts import same_model
from tests.support import judges
from tests.support.projects import Folder
from tests.support.provider_apis import APIS, Said


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("anthropic/claude-x", "claude-x", True),
        ("gpt-5", "openai/responses/gpt-5", True),
        ("openrouter/openai/gpt-4o", "openai/gpt-4o", True),
        ("anthropic/claude-x", "claude-y", False),
        ("someone/llama-3", "llama-3", False),
        ("openai/gpt-4o", "4o", False),
    ],
)
def test_only_litellms_prefix_makes_no_difference(one, other, same):
    assert same_model(one, other) == same


def test_the_baseline_and_the_judges_trust_outlive_the_move(tmp_path, server):
    def answer(request):
        asked = server.requests[-1]["messages"][0]["content"]
        prompt = asked if isinstance(asked, str) else asked[0]["text"]
        text = judges.FAIR(prompt) if "<<<BEGIN" in prompt else "right"
        return APIS["anthropic"].answering(Said(text))(request)

    server.raw = answer
    model = {"kind": "litellm", "model": "anthropic/claude-x", "base_url": server.origin}
    model |= {"api_key": "key-1", "max_tokens": 500, "params": {"stop": ["END"]}}
    judge = judges.judge_settings(tmp_path, server, target=model, require_trusted=True)
    project = Folder(tmp_path, server, judges.judged_cases(3), target=model, judge=judge, repeats=1)
    judges.write_labels(tmp_path, judges.some_labels(datetime.now(UTC)))
    project.record("--repeats", 1)
    (file,) = (tmp_path / "baselines").iterdir()
    before = json.loads(file.read_text())

    model |= {"kind": "anthropic", "model": "claude-x"}
    project.save()
    assert "recalibration" not in project.run("run").stdout
    assert server.requests[-1]["model"] == "claude-x"
    project.record("--repeats", 1)
    after = json.loads(file.read_text())
    for case in (*before["cases"].values(), *after["cases"].values()):
        del case["signals"]["latency"]
    for part in ("cases", "setup", "target", "judge"):
        assert after[part] == before[part]
