import re
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from driftwatch.records.calls import Fixture, Request
from driftwatch.records.faults import UserError
from driftwatch.targets.kinds import TargetSettings

NOWHERE = "http://127.0.0.1:1"  # never called
CHAT = {"kind": "openai", "model": "m", "base_url": NOWHERE}
HTTP = {"kind": "http", "url": NOWHERE}


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (CHAT | {"temprature": 0}, "did you mean `temperature`"),
        (CHAT | {"base_url": "localhost:8000"}, "http://"),
        (CHAT | {"api_key": "k", "api_key_file": "f"}, "not both"),
        (CHAT | {"timeout": 0}, "longer than 0"),
        (CHAT | {"params": {"timeout": 5}}, "set `timeout` on the target"),
        (CHAT | {"headers": {"X-A": "a\nb"}}, "one line"),
        (CHAT | {"tools": [{"description": "d"}]}, "needs a `name`"),
        (CHAT | {"system": "file:gone.md"}, "gone.md: cannot read"),
        (CHAT | {"prompt": "{{ input"}, "`prompt` is not a valid template"),
        (CHAT | {"prompt": "{{ input | shout }}"}, "shout"),
        (CHAT | {"ca_file": "gone.pem"}, "gone.pem"),
        (HTTP | {"reply": {"text": "$.["}}, "JSONPath"),
        (HTTP | {"body": '{"q": {{ input }} }'}, "YAML mapping"),
        (HTTP | {"auth": {"oauth2": {"token_url": NOWHERE, "client_id": "c"}}}, "client_secret"),
        ({"kind": "command"}, "set `command`"),
        ({"kind": "command", "command": "cat | wc"}, "no shell"),
        ({"kind": "command", "command": "cat", "env": ["A=b"]}, "names of variables"),
        ({"kind": "command", "command": "cat", "files": ["gone.md"]}, "gone.md"),
        ({"kind": "command", "command": "cat", "verdict_file": "../v"}, "inside"),
        ({"kind": "command", "command": "cat", "files": ["."]}, "whole project"),
        ({"kind": "python", "function": "bot.py"}, "file.py:name"),
    ],
)
async def test_a_mistake_is_refused_with_its_remedy(build, written, said):
    with pytest.raises(UserError, match=re.escape(said)):
        build(**written)


@pytest.mark.parametrize(
    "written",
    [
        CHAT
        | {"base_url": "${URL}", "api_key": "${KEY}", "system": "file:${P}", "ca_file": "${C}"},
        {"kind": "litellm", "model": "${MODEL}", "api_base": "${URL}"},
        HTTP | {"url": "${URL}/{{ route | default('a') }}", "headers": {"X-Key": "${KEY}"}},
        {"kind": "command", "command": ["${BIN}"], "files": ["${DIR}"], "env": {"A": "${A}"}},
    ],
)
async def test_variables_that_are_not_set_do_not_stop_a_check_offline(build, written):
    assert build(**written).preflight(Request("hello")) is None


async def test_preflight_names_the_variable_that_a_case_lacks(build):
    target = build(**CHAT, prompt="{{ question }} in {{ language }}")
    assert target.preflight(Request({"question": "q", "language": "French"})) is None
    assert "'language' is undefined" in target.preflight(Request({"question": "q"}))
    assert "{{ fixture }}" in target.preflight(Request({"question": "q"}, Fixture("a", b"")))
    assert "UTF-8" in build(**CHAT).preflight(Request(None, Fixture("a.txt", b"\xe9")))


async def test_setup_follows_what_shapes_replies_and_nothing_else(build, tmp_path, settings_of):
    file = tmp_path / "system.md"
    file.write_bytes(b"\xef\xbb\xbfBe\r\nbrief.")
    plain = build(
        **CHAT, system="Be\nbrief.", params={"seed": 1, "aws_secret_access_key": "a"}
    ).setup
    moved = CHAT | {"model": "n", "base_url": f"{NOWHERE}/x", "api_key": "k", "timeout": 5}
    assert build(**moved, system="file:system.md", params={"seed": 1}).setup == plain
    changed = build(**CHAT, system="Be\nbrief.", params={"seed": 2}).setup
    assert [name for name in plain if plain[name] != changed[name]] == ["params"]
    assert settings_of(**CHAT, system="file:system.md").files(tmp_path) == (file,)


def test_the_manual_names_every_key():
    docs = Path(__file__).parents[2] / "docs"
    manual = (docs / "targets.md").read_text() + (docs / "providers.md").read_text()
    models = TypeAdapter(TargetSettings).json_schema()["$defs"].values()
    keys = {key for model in models for key in model.get("properties", ())}
    assert len(keys) > 40
    assert {key for key in keys if not re.search(rf"`([\w.]+\.)?{key}`", manual)} == set()


def test_the_plain_openai_kind_imports_nothing_heavy(server):
    script = f"""
import asyncio, pathlib, sys
from driftwatch.records.calls import Request
from driftwatch.targets.kinds import OpenAISettings, build_target
from driftwatch.targets.pace import Pace
settings = OpenAISettings(kind="openai", model="m", base_url="{server.url}", system="Be brief.")
target = build_target(settings, pathlib.Path(), Pace())
assert "aiohttp" not in sys.modules
async def main():
    assert (await target.call(Request("hi"))).text == "ok"
    await target.aclose()
asyncio.run(main())
assert not {{"jinja2", "jsonpath", "litellm", "httpx"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
