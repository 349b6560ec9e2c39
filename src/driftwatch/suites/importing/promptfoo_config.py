"""The settings of a watch that stand for promptfoo's prompts and providers."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from driftwatch.documents.tree import as_json
from driftwatch.records.text import excerpt, some
from driftwatch.suites.importing.conversion import Conversion, NotCarriedError, listed
from driftwatch.suites.importing.promptfoo_chat import REAL_HISTORY, ChatPrompt
from driftwatch.suites.importing.promptfoo_files import References, is_file
from driftwatch.suites.importing.promptfoo_tools import tool_definitions

# promptfoo's name for a provider, and litellm's.
_PROVIDERS = {
    **{name: name for name in ("openai", "anthropic", "azure", "bedrock", "mistral", "groq")},
    **{name: name for name in ("ollama", "openrouter", "deepseek", "cohere", "xai")},
    "azureopenai": "azure",
    "google": "gemini",
    "vertex": "vertex_ai",
    "togetherai": "together_ai",
}
_PROVIDER = re.compile(r"(\w+):(?:(?:chat|messages|responses|completion):)?([\w.:/@-]+)")
# Only these are repeated: a provider's other settings can hold its key.
_PARAMS = (
    "temperature",
    "top_p",
    "max_tokens",
    "seed",
    "stop",
    "reasoning_effort",
    "tool_choice",
    "parallel_tool_calls",
)
_OF_TOOLS = ("tools", "functions", "functionToolCallbacks")
_NUNJUCKS_ONLY = re.compile(r"\|\s*(load|dump)\b|\benv\.\w")


class Prompt(NamedTuple):
    """What the config's first prompt means for the target and for the tests."""

    settings: Mapping[str, Any]
    # A chat that the target's settings cannot hold, so that each case holds its messages.
    chat: ChatPrompt | None = None
    converses: bool = False  # each test is sent after the earlier tests and their replies


def first_prompt(
    config: Mapping[str, Any], root: Path, references: References, into: Conversion
) -> Prompt:
    if not (prompts := listed(config.get("prompts"))):
        return Prompt({"prompt": "{{ prompt }}"} if config else {})
    try:
        return _prompt(prompts[0], root, references, into)
    except NotCarriedError as error:
        into.note(f"Write the target's `prompt` yourself: {error}.")
        return Prompt({})


def first_tools(
    config: Mapping[str, Any], references: References, into: Conversion
) -> list[dict[str, Any]]:
    """The tools of the first provider."""
    settings = _dig(next(iter(_providers(config)), None), "config")
    if not isinstance(settings, dict):
        return []
    if settings.get("functionToolCallbacks"):
        into.note("`functionToolCallbacks` is code. Give what tools return as `tool_results`.")
    try:
        return tool_definitions(settings, references)
    except NotCarriedError as error:
        into.note(f"Write the target's `tools` yourself: {error}.")
        return []


def advise(
    config: Mapping[str, Any],
    source: Path,
    prompt: Prompt,
    tools: list[dict[str, Any]],
    into: Conversion,
) -> None:
    providers, prompts = _providers(config), listed(config.get("prompts"))
    target = _target(providers[0], into) if providers else {}
    target |= {"tools": tools} if tools else {}
    target |= prompt.settings
    inputs = (given for case in into.cases for given in case.inputs)
    if not config and (names := sorted({str(name) for given in inputs for name in given or ()})):
        used = some([f"{{{{ {name} }}}}" for name in names], 10)
        into.note(f"{source.name} has no prompt. Write the target's `prompt`, using {used}.")
    if len(providers) > 1 or len(prompts) > 1:
        into.note(
            f"A watch has one provider and one prompt, and the file has {len(providers)} and "
            f"{len(prompts)}. The first of each is shown; add a watch for any other pair."
        )
    if target:
        into.config["target"] = target
    if (judge := _dig(config, "defaultTest", "options", "provider")) is not None:
        into.config["judge"] = {"target": _target(judge, into)}
    for theirs, ours in (("repeat", "repeats"), ("maxConcurrency", "concurrency")):
        if isinstance(count := as_json(_dig(config, "evaluateOptions", theirs)), int):
            into.config[ours] = count


def _providers(config: Mapping[str, Any]) -> list[Any]:
    return listed(config.get("providers") or config.get("targets"))


def _dig(tree: Any, *keys: str) -> Any:
    for key in keys:
        tree = tree.get(key) if isinstance(tree, Mapping) else None
    return tree


def _target(provider: Any, into: Conversion) -> dict[str, Any]:
    name = str(provider if isinstance(provider, str) else _dig(provider, "id") or "")
    found = _PROVIDER.fullmatch(name)
    if not found or found[1] not in _PROVIDERS:
        family = excerpt(name.partition(":")[0], 40)  # the rest may be an address with a key
        into.note(f"For the provider `{family}`, set up an `http`, `command` or `python` target.")
        return {}
    target: dict[str, Any] = {"kind": "litellm", "model": f"{_PROVIDERS[found[1]]}/{found[2]}"}
    if isinstance(settings := _dig(provider, "config"), dict):
        if params := {key: settings[key] for key in _PARAMS if key in settings}:
            target["params"] = params
        if others := [excerpt(key, 40) for key in settings if key not in _PARAMS + _OF_TOOLS]:
            into.note(f"Carry over these settings of the provider yourself: {some(others, 10)}.")
    return target


def _prompt(prompt: Any, root: Path, references: References, into: Conversion) -> Prompt:
    written = prompt if isinstance(prompt, str) else _dig(prompt, "raw") or _dig(prompt, "id")
    if not isinstance(written, str):
        raise NotCarriedError("the first prompt is neither text nor a file")
    template, setting, chat = written, None, None
    if is_file(written) or re.fullmatch(r"[\w./*-]+\.\w{2,4}(:\w+)?|exec:.*", written):
        name = references.names(written)[0]
        template, *others = re.split(r"(?m)^---\s*$", references.text(name))
        if name.endswith((".yaml", ".yml")):
            if not (chat := ChatPrompt.of_data(references.value(name))):
                raise NotCarriedError("its YAML is not a list of chat messages")
        elif others:
            into.note(f"{name} holds {len(others) + 1} prompts. The first is shown.")
        else:
            setting = f"file:{os.path.relpath(references.path(name), root)}"
    converses = bool(re.search(rf"\b{REAL_HISTORY}\b", template))
    if chat := chat or ChatPrompt.of_text(template):
        settings = chat.as_settings()
        template = " ".join((settings or {}).values())
        found = Prompt(settings or {}, None if settings else chat, converses)
    elif converses:
        into.note(f"Write the target's `prompt` for one turn, without `{REAL_HISTORY}`.")
        return Prompt({}, converses=True)
    else:
        found = Prompt({"prompt": setting or template.strip()})
    if _NUNJUCKS_ONLY.search(template):
        into.note("The prompt uses `load`, `dump` or `env`, which templates here lack; reword it.")
    return found
