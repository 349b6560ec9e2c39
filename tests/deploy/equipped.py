"""A watch with everything that has a metric: bars, a judge, labels, a holdout, prices and Slack."""

import json
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support.chat_server import ChatServer
from tests.support.projects import Folder, numbered_cases
from tests.support.slack_server import SlackServer

SELDOM = "0 0 29 2 *"  # so each tier runs once, to catch up at the start
PRICE = {"input_per_million": 1000, "output_per_million": 2000}


@dataclass(frozen=True)
class Equipped:
    project: Folder
    target: ChatServer


def answer(prompt):
    """Right on 9 of the 10 tuned cases, and on 3 of the 4 sealed ones."""
    if not prompt.startswith("q"):  # a probe
        return "This is what the first model has to say about that, at some length."
    return "wrong" if prompt in ("q9", "q103") else "right"


def verdict(prompt):
    said = "fail" if "RUDE-REPLY" in prompt else "pass"
    return json.dumps({"polite": {"reason": "as it reads", "verdict": said}})


def label(project):
    """The judge agrees on 16 passes and 3 fails, and misses 1 fail."""
    kinds = [("KIND-REPLY", "pass")] * 16 + [("RUDE-REPLY", "fail")] * 3 + [("SLY-REPLY", "fail")]
    rows = [
        {"input": f"asked {n}", "output": output, "label": said, "labeller": "on-call"}
        for n, (output, said) in enumerate(kinds)
    ]
    project.write_cases(rows, "to-import.jsonl")
    project.run("calibrate", "import", "to-import.jsonl")


@contextmanager
def equipped(root, every=SELDOM, **watch):
    with (
        ChatServer(answer, "model-0314") as target,
        ChatServer(verdict, "judge-0101") as judge,
        SlackServer() as slack,
    ):
        cases = numbered_cases(6, "policy", smoke=4) + numbered_cases(4, "style", start=6)
        judging = {"kind": "openai", "base_url": judge.url, "model": "judge", "price": PRICE}
        project = Folder(
            root,
            target,
            cases,
            judge={"target": judging, "rubric": "rubric.json"},
            holdout={"dir": "holdout"},
            bars={"default": "50%", "categories": {"policy": "90%"}},
            checks=[{"python": {"function": "rules.py:length", "min": 1}, "name": "length"}],
            signals={"completion_tokens": None},
            drift={"confirm_after": 0},
            schedule=dict.fromkeys(("smoke", "full", "holdout"), every) | {"digest": None},
            **watch,
        )
        project.watch["target"]["price"] = PRICE
        project.config["slack"] = {"webhook_url": slack.webhook_url}
        project.save()
        rubric = {"version": "3", "criteria": {"polite": {"question": "Is the reply polite?"}}}
        (root / "rules.py").write_text("def length(output):\n    return len(output)\n")
        (root / "rubric.json").write_text(json.dumps(rubric))
        project.write_cases(numbered_cases(4, "policy", start=100), "unseen.jsonl")
        project.run("holdout", "keygen")
        project.run("holdout", "seal", "unseen.jsonl")
        label(project)
        project.record()
        yield Equipped(project, target)
