"""The kinds of target, and building one from its settings.

`settings.files(root)` lists the files whose change calls for a reload, and
`target.preflight(request)` says offline why a case could not be sent.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from driftwatch.records.calls import Identity, Target
from driftwatch.targets.caller import Caller, Sender
from driftwatch.targets.chat import ChatSettings
from driftwatch.targets.command import CommandSender, CommandSettings
from driftwatch.targets.conversation import ConversationPlayer
from driftwatch.targets.http import HttpSender, HttpSettings
from driftwatch.targets.pace import Pace
from driftwatch.targets.providers.anthropic import AnthropicSender, AnthropicSettings
from driftwatch.targets.providers.gemini import GeminiSender, GeminiSettings
from driftwatch.targets.providers.hosts import same_model
from driftwatch.targets.providers.litellm import LiteLLMSender, LiteLLMSettings
from driftwatch.targets.providers.openai import OpenAISender, OpenAISettings
from driftwatch.targets.providers.responses import ResponsesSender, ResponsesSettings
from driftwatch.targets.python import PythonSender, PythonSettings

TargetSettings = Annotated[
    OpenAISettings
    | ResponsesSettings
    | AnthropicSettings
    | GeminiSettings
    | LiteLLMSettings
    | HttpSettings
    | CommandSettings
    | PythonSettings,
    Field(discriminator="kind"),
]

DEFAULT_HOST = "the provider's own"
_SENDERS: dict[str, Callable[[Any, Path], Sender]] = {
    "openai": OpenAISender,
    "responses": ResponsesSender,
    "anthropic": AnthropicSender,
    "gemini": GeminiSender,
    "litellm": LiteLLMSender,
    "http": HttpSender,
    "command": CommandSender,
    "python": PythonSender,
}


def build_target(
    settings: TargetSettings, root: Path, pace: Pace, in_baseline: Identity | None = None
) -> Target:
    """Raises UserError for a bad template or file. It needs no secret, event loop or network.

    If the baseline names the same model as another kind spells it, the target keeps that name.
    Case digests hold a judge's name, so a watch that changes its kind keeps its baseline this way.
    """
    earlier = in_baseline.requested if in_baseline else None
    moved = earlier and isinstance(settings, ChatSettings) and same_model(earlier, settings.model)
    sender = _SENDERS[settings.kind](settings, root)
    return ConversationPlayer(Caller(sender, settings, pace, earlier if moved else None), sender)


def host_of(settings: TargetSettings) -> str | None:
    """Where its calls go, with the port if one is given. None for a program or a function."""
    if isinstance(settings, CommandSettings | PythonSettings):
        return None
    for key in ("url", "base_url", "api_base"):
        if address := getattr(settings, key, None):
            return re.split(r"[/?#{]", address.partition("://")[2])[0].rpartition("@")[2].lower()
    return DEFAULT_HOST
