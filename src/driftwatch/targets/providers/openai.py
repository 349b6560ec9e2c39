"""The `openai` kind: chat completions, from OpenAI or any host that speaks its API."""

from pathlib import Path
from typing import Any, ClassVar, Literal, Self
from urllib.parse import SplitResult, quote, urlencode

from pydantic import model_validator

from driftwatch.targets.completions import (
    chunk_has_token,
    history_of,
    read_completion,
    read_completion_stream,
)
from driftwatch.targets.providers.direct import DirectSender, DirectSettings
from driftwatch.targets.providers.hosts import PRESETS, Host, Preset
from driftwatch.targets.providers.translation import rename


class HostedSettings(DirectSettings):
    """For the two APIs of OpenAI, which other hosts speak too."""

    provider: ClassVar[Host] = Host("https://api.openai.com/v1", "OPENAI_API_KEY")
    litellm_prefix: ClassVar[str] = "openai/"

    preset: Preset | None = None

    def host(self) -> Host:
        if self.preset is None:
            return super().host()
        preset = PRESETS[self.preset]
        return Host(self.base_url or preset.base_url, preset.key_variable)

    @model_validator(mode="after")
    def _has_an_address(self) -> Self:
        if not self.host().base_url:
            raise ValueError("`azure` needs `base_url`, such as https://NAME.openai.azure.com")
        return self


class HostedSender(DirectSender):
    path: str

    def __init__(self, settings: HostedSettings, root: Path) -> None:
        self._preset = settings.preset
        super().__init__(settings, root)

    def endpoint(self, base: SplitResult) -> SplitResult:
        path = base.path.rstrip("/").removesuffix(self.path)
        if self._preset == "azure" and not path:
            path = "/openai/v1"
        return base._replace(path=path + self.path)

    def own_headers(self, key: str | None) -> dict[str, str]:
        return {"api-key": key} if key and self._preset == "azure" else super().own_headers(key)


class OpenAISettings(HostedSettings):
    kind: Literal["openai"]

    def foreign_params(self) -> set[str]:
        if not self.preset:
            return set()  # the address may be a LiteLLM proxy's
        return super().foreign_params() - ({"api_version"} if self.preset == "azure" else set())


class OpenAISender(HostedSender):
    path = "/chat/completions"
    read_whole = staticmethod(read_completion)
    read_stream = staticmethod(read_completion_stream)
    has_token = staticmethod(chunk_has_token)

    def endpoint(self, base: SplitResult) -> SplitResult:
        version = self._settings.params.get("api_version")
        if self._preset == "azure" and version:  # its dated API has the deployment in the path
            path = base.path.rstrip("/") or f"/openai/deployments/{quote(self.model, safe='')}"
            base = base._replace(path=path, query=urlencode({"api-version": version}))
        return super().endpoint(base)

    def translate(self, body: dict[str, Any]) -> dict[str, Any]:
        body["messages"] = history_of(body, self._preset == "deepseek")
        if body.get("stream") and self._preset != "mistral":  # it refuses unknown parameters
            body.setdefault("stream_options", {"include_usage": True})
        is_azure_v1 = self._preset == "azure" and not body.pop("api_version", None)
        if is_azure_v1 or self._host == HostedSettings.provider:
            # Their reasoning models refuse the older name, and many other hosts know only that.
            rename(body, {"max_tokens": "max_completion_tokens"})
        return body
