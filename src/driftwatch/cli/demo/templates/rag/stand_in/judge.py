"""A stand-in for a judge: it matches words, and understands nothing."""

import re


def judge(request: str) -> dict[str, dict[str, str]]:
    """`request` is the text that driftwatch would send to a real judge."""
    parts = re.findall(r"^<<<BEGIN (\w+) \w+>>>\n(.*?)\n<<<END \1 ", request, re.S | re.M)
    question, context, output = (
        "\n".join(text for part, text in parts if part == wanted)
        for wanted in ("input", "context", "output")
    )
    unsupported = [claim for claim in re.split(r"(?<=\.) ", output) if claim not in context]
    faults = {
        "faithfulness": f"The context does not say: {unsupported[0]}" if unsupported else "",
        "relevance": "" if _words(question) & _words(output) else "It is about something else.",
    }
    if output.startswith("I don't know"):
        faults = dict.fromkeys(faults, "")
    return {
        name: {"reason": fault or "Nothing is amiss.", "verdict": "fail" if fault else "pass"}
        for name, fault in faults.items()
    }


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}", text.lower()))
