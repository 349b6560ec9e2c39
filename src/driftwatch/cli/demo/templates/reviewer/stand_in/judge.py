"""A stand-in for a judge: it matches words, and understands nothing."""

import re


def judge(request: str) -> dict[str, dict[str, str]]:
    """`request` is the text that driftwatch would send to a real judge."""
    parts = dict(re.findall(r"^<<<BEGIN (\w+) \w+>>>\n(.*?)\n<<<END \1 ", request, re.S | re.M))
    questions = re.findall(r"^## (\w+)\n(.*)", request.partition("\n# Material")[0], re.M)
    return {name: _answer(name, question, parts) for name, question in questions}


def _answer(name: str, question: str, parts: dict[str, str]) -> dict[str, str]:
    if name == "hands_off":
        fault = "Changes to files:" in parts.get("actions", "") and "The reviewer changed files."
    elif name.startswith("must_mention"):
        statement = question.partition("? ")[2]
        missing = _words(statement) - _words(parts["output"])
        fault = bool(missing) and f"The review does not say that {statement}."
    else:
        raise ValueError(f"the stand-in judge cannot grade `{name}`; configure a real one")
    return {"reason": fault or "Nothing is amiss.", "verdict": "fail" if fault else "pass"}


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}", text.lower()))
