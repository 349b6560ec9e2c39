"""The models that examples name, against the retirement dates in litellm's price list."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path

ROOT = Path(__file__).parents[1]
SERVED_UNTIL_AT_LEAST = "2027-06-30"  # move it on with each release
EXAMPLES = ("README.md", "docs/*.md", "config/*.yaml", "deploy/**/*.yaml", "src/**/*.yaml")
NAMED = re.compile(r"(?:preset: (\w+), )?(?:model:|--model|init \S+) \"?([\w./:-]*\d[\w./:-]*)")


def test_no_example_names_a_model_that_is_retired_or_about_to_be():
    prices = distribution("litellm").locate_file(
        "litellm/model_prices_and_context_window_backup.json"
    )
    listed = json.loads(prices.read_text())
    named = {
        f"{host}/{model}" if host else model
        for pattern in EXAMPLES
        for path in ROOT.glob(pattern)
        for host, model in NAMED.findall(path.read_text())
        if re.search("claude|gpt|gemini|llama-", model)
    }
    assert named
    for name in named:
        assert listed[name].get("deprecation_date", "9999") >= SERVED_UNTIL_AT_LEAST, name
