"""The target and the judge of this project."""

import json
import os


def answer(question):
    if question in os.environ.get("FORMATS_ERRING", "").split():
        raise RuntimeError("no answer")
    return "wrong" if question in os.environ.get("FORMATS_BROKEN", "").split() else "right"


def judge(prompt):
    verdict = "fail" if "\\nwrong\\n" in json.dumps(prompt) else "pass"
    return json.dumps({"correct": {"reason": "as it reads", "verdict": verdict}})
