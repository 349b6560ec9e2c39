"""Nothing here makes a call, so the providers' own addresses can be named."""

import json

import pytest

from driftwatch.cli.onboarding.service_shape import reply_paths
from driftwatch.cli.onboarding.settings_guess import System, guess_settings
from driftwatch.records.faults import UserError
from driftwatch.targets.client import Response


@pytest.fixture(autouse=True)
def no_gateway(monkeypatch):
    for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("written", "kind", "preset", "model", "key"),
    [
        ("gpt-4o", "openai", None, "gpt-4o", "${OPENAI_API_KEY}"),
        ("o3-mini", "openai", None, "o3-mini", "${OPENAI_API_KEY}"),
        ("claude-x", "anthropic", None, "claude-x", "${ANTHROPIC_API_KEY}"),
        ("gemini/gemma-3", "gemini", None, "gemma-3", "${GEMINI_API_KEY}"),
        (
            "openrouter/openai/gpt-4o",
            "openai",
            "openrouter",
            "openai/gpt-4o",
            "${OPENROUTER_API_KEY}",
        ),
        ("ollama/llama3.2:1b", "openai", "ollama", "llama3.2:1b", None),
        ("bedrock/amazon.nova", "litellm", None, "bedrock/amazon.nova", None),
    ],
)
def test_a_models_name_gives_its_provider(written, kind, preset, model, key):
    target = guess_settings(System(model=written))
    assert list(map(target.get, ("kind", "preset", "model", "api_key"))) == [
        kind,
        preset,
        model,
        key,
    ]


@pytest.mark.parametrize(
    ("url", "model", "kind", "base", "key"),
    [
        ("http://h", "m", "openai", "http://h/v1", None),
        ("http://h/v1/", "gpt-4o", "openai", "http://h/v1/", None),
        ("http://h/api/chat/completions", None, "openai", "http://h/api", None),
        ("http://h/v1/responses", "m", "responses", "http://h/v1", None),
        ("http://h/v1/messages", "m", "anthropic", "http://h/v1/messages", None),
        ("http://h/v1/messages", None, "http", "http://h/v1/messages", None),
        ("http://h", "claude-x", "anthropic", "http://h", None),
        ("http://h/v1", "claude-x", "openai", "http://h/v1", None),
        ("http://h/v1beta/models/g:generateContent", None, "gemini", "http://h/v1beta", None),
        (
            "https://api.groq.com",
            "m",
            "openai",
            "https://api.groq.com/openai/v1",
            "${GROQ_API_KEY}",
        ),
        (
            "https://api.openai.com.example/v1",
            "m",
            "openai",
            "https://api.openai.com.example/v1",
            None,
        ),
    ],
)
def test_a_url_gives_the_api_and_only_a_providers_own_gets_its_key(url, model, kind, base, key):
    target = guess_settings(System(url, model))
    address = target.get("base_url", target.get("url"))
    assert (target["kind"], address.rstrip("/"), target.get("api_key")) == (
        kind,
        base.rstrip("/"),
        key,
    )


@pytest.mark.parametrize(
    ("system", "words"),
    [
        (System(model="llama3"), "as in ollama/llama3"),
        (System("localhost:8080/ask"), "starts with http://"),
        (System("http://me:hunter2@h/ask"), "the URL holds a secret"),
        (System("http://h/ask?api_key=hunter2"), "the URL holds a secret"),
        (System("http://h/ask", headers=["X-Api-Key: hunter2"]), "--header holds a secret"),
        (System("http://h/ask", headers=["hunter2"]), "'Name: value'"),
        (System("http://h/ask", body='{"q": "{{ input }}", "token": "hunter2"}'), "--body holds"),
        (System("http://h/ask", body='{"q": "hello"}'), "where the question goes"),
        (System("http://h/ask", key_variable="hunter2"), "names no environment variable"),
    ],
)
def test_what_cannot_go_in_a_config_is_refused_without_quoting_a_secret(system, words):
    with pytest.raises(UserError, match=words) as refusal:
        guess_settings(system)
    assert "hunter2" not in str(refusal.value)


def test_a_services_calls_versions_and_sources_are_mapped():
    said = {"answer": "a", "tool_calls": [], "release": "7", "index_version": 3}
    said["documents"] = [{"id": "d1", "text": "a passage"}]
    assert reply_paths(Response(200, {}, "application/json", json.dumps(said))) == {
        "text": "$.answer",
        "context": "$.documents[*].text",
        "sources": "$.documents[*].id",
        "tool_calls": "$.tool_calls",
        "versions": {"release": "$.release", "index_version": "$.index_version"},
    }
