"""The hosts that a `preset` names, and how litellm spells their models' names."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Host:
    base_url: str
    key_variable: str | None = None  # where the key is read from, if the config gives none


Preset = Literal[
    "azure",
    "cerebras",
    "dashscope",
    "deepinfra",
    "deepseek",
    "fireworks",
    "groq",
    "llama.cpp",
    "mistral",
    "moonshot",
    "ollama",
    "openrouter",
    "together",
    "vllm",
    "xai",
]

PRESETS: dict[Preset, Host] = {
    "azure": Host("", "AZURE_API_KEY"),  # each customer has an address of their own
    "cerebras": Host("https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"),
    "dashscope": Host(
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"
    ),
    "deepinfra": Host("https://api.deepinfra.com/v1/openai", "DEEPINFRA_API_KEY"),
    "deepseek": Host("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    "fireworks": Host("https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY"),
    "groq": Host("https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    "llama.cpp": Host("http://127.0.0.1:8080/v1"),
    "mistral": Host("https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    "moonshot": Host("https://api.moonshot.ai/v1", "MOONSHOT_API_KEY"),
    "ollama": Host("http://127.0.0.1:11434/v1"),
    "openrouter": Host("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "together": Host("https://api.together.ai/v1", "TOGETHER_API_KEY"),
    "vllm": Host("http://127.0.0.1:8000/v1"),
    "xai": Host("https://api.x.ai/v1", "XAI_API_KEY"),
}

# What litellm puts before a model's name, for the providers that a direct kind can reach.
_LITELLM_ROUTES = {
    *PRESETS,
    *("openai", "openai/responses", "azure/responses", "azure_ai", "anthropic", "gemini"),
    *("vertex_ai", "fireworks_ai", "together_ai", "ollama_chat", "hosted_vllm", "lm_studio"),
    "litellm_proxy",
}


def same_model(one: str, other: str) -> bool:
    """Whether the names differ only by litellm's prefix: `anthropic/claude-x` and `claude-x`."""
    short, long = sorted((one, other), key=len)
    return long.endswith(f"/{short}") and long.removesuffix(f"/{short}") in _LITELLM_ROUTES
