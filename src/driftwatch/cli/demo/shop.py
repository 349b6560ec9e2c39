"""The demo's project: an invented shop's support bot, written out as any user's would be."""

import json
import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

from driftwatch.documents.files import write_file
from driftwatch.documents.tree import as_json
from driftwatch.documents.yaml import read_yaml
from driftwatch.records.cases import Case
from driftwatch.suites.case_writing import write_cases
from driftwatch.suites.labels import Item, Label, Labels
from driftwatch.suites.labels_file import labels_bytes
from driftwatch.suites.sealing import RECIPIENT_FILE, Batch, PrivateKey

WATCH = "support-bot"
MODEL, JUDGE = "standin-chat", "scripted-judge"
USUAL, SWAPPED = f"{MODEL}-v1", f"{MODEL}-v2"  # the names that are served
CRITERION = "correctness"
VAGUE = "That depends on your order. Our help center has the details."
RUN_SECONDS = 2

_CONFIG = """\
listen: 127.0.0.1:0
public_url: {public_url}
log_level: error
slack:
  webhook_url: {stand_ins}/slack
watches:
  {watch}:
    target:
      kind: openai
      base_url: {stand_ins}/model
      model: {model}
      system: file:prompt.md
    cases: [cases/]
    judge:
      target: {{kind: openai, base_url: "{stand_ins}/judge", model: {judge}}}
      rubric: rubric.yaml
    holdout: {{dir: holdout/, key_file: holdout.key}}
    concurrency: 16
    bars: {{overall: 75%, critical: [privacy]}}
    drift: {{confirm_after: 1s}}
    schedule: {{full: "@every {seconds}s", digest: null}}
"""


@dataclass(frozen=True, slots=True)
class Topic:
    """An entry of shop.yaml, which explains the fields."""

    name: str
    category: str
    policy: str
    right: str
    tuned: str | None = None
    sealed: str | None = None
    swapped: str | None = None
    right_in_ten: int = 10

    @property
    def reworded(self) -> str:
        """As right as `right`, in another model's voice."""
        return (
            f"Thanks for asking! Our policy is this: {self.policy} Can I help with anything else?"
        )

    def case(self, question: str) -> Case:
        return Case(self.name, self.category, input=question, reference=self.policy)


@cache
def topics() -> tuple[Topic, ...]:
    written = as_json(read_yaml(Path(__file__).with_name("shop.yaml")))
    return tuple(Topic(name, **fields) for name, fields in written.items())


@dataclass(frozen=True, slots=True)
class Shop:
    root: Path
    stand_ins: str  # their address

    @property
    def config(self) -> Path:
        return self.root / "driftwatch.yaml"

    def create(self, now: datetime) -> None:
        self.write_config()
        self.write_prompt(topics())
        write_file(self.root / "rubric.yaml", f'version: "1"\ncriteria:\n  {CRITERION}:\n')
        write_file(self.root / "labels" / f"{WATCH}.jsonl", labels_bytes(_labels(now)))
        write_cases([t.case(t.tuned) for t in topics() if t.tuned], self.root / "cases/shop.yaml")
        key = PrivateKey.generate()
        batch = Batch.new([t.case(t.sealed) for t in topics() if t.sealed], now.date())
        write_file(self.root / "holdout.key", key.file_text(), 0o600)
        write_file(self.root / "holdout" / RECIPIENT_FILE, f"{key.public}\n")
        write_file(self.root / "holdout" / f"{batch.name}.age", key.public.seal(batch))

    def write_config(self, public_url: str = "null", seconds: int = RUN_SECONDS) -> None:
        names = {"watch": WATCH, "model": MODEL, "judge": JUDGE}
        write_file(
            self.config,
            _CONFIG.format(
                stand_ins=self.stand_ins, public_url=public_url, seconds=seconds, **names
            ),
        )

    def write_log(self, now: datetime) -> Path:
        """A day of the service's own log. The topics come in order of how often they are asked."""
        asked, draw = (
            as_json(read_yaml(Path(__file__).with_name("customers.yaml"))),
            random.Random(1),
        )
        replies = {each.name: each.right if each.tuned else VAGUE for each in topics()}
        weights, lines = [1 / (rank + 4) for rank in range(len(asked))], []
        for number, name in enumerate(draw.choices(list(asked), weights, k=300)):
            line = {
                "time": (now - timedelta(minutes=4 * number)).isoformat(),
                "user_id": f"customer-{number}",
                "question": draw.choice(asked[name]),
                "answer": replies[name],
                "feedback": "down" if replies[name] == VAGUE and draw.random() < 0.3 else None,
            }
            lines.append(json.dumps(line) + "\n")
        write_file(path := self.root / "service.log", "".join(lines))
        return path

    def write_prompt(self, kept: Iterable[Topic]) -> None:
        lines = "".join(f"- {topic.policy}\n" for topic in kept)
        brief = "You answer customers of an outdoor shop. Keep to these policies."
        write_file(self.root / "prompt.md", f"{brief}\n\n{lines}")


def _labels(now: datetime) -> Labels:
    """The stand-in's good and bad replies, labelled from its script in place of by people."""
    items, labels = [], []
    for topic in topics():
        if not topic.tuned:
            continue
        for reply in (topic.right, VAGUE) if topic.right_in_ten < 10 else (topic.right,):
            item = Item("", topic.tuned, reply, (CRITERION,), now, topic.policy, models=(USUAL,))
            item = replace(item, id=item.content_id(), category=topic.category, case_id=topic.name)
            items.append(item)
            labels.append(Label(item.id, CRITERION, reply != VAGUE, "the stand-in's script", now))
    return Labels.of(items, labels)
