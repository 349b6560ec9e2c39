"""Replies put to people, and what people said of them. No verdict of a judge is kept here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Self
from unicodedata import normalize

from driftwatch.records.digests import digest_of

OVERALL = "overall"  # stands for the criterion, in a label on a reply as a whole
ID_PATTERN = r"item-[0-9a-f]{16}"  # the prefix keeps a spreadsheet from taking it for a number


def person_of(labeller: str) -> str:
    """One for each way of typing a name."""
    return " ".join(normalize("NFKC", labeller).casefold().split())


@dataclass(frozen=True, slots=True)
class Item:
    """One reply, with all that the judge is shown of it. It outlives its case and the store."""

    id: str
    input: str
    output: str
    criteria: tuple[str, ...]  # what is to be labelled
    added: datetime
    reference: str | None = None
    context: tuple[str, ...] = ()
    actions: str | None = None
    trace: str | None = None
    must_mention: tuple[str, ...] = ()
    unacceptable: tuple[str, ...] = ()
    category: str = "default"
    severity: str | None = None
    case_id: str | None = None
    models: tuple[str, ...] = ()  # those that served the reply, where that is known
    # How many replies it stands for, where one drawn at random stands for 1. None if imported.
    weight: float | None = None

    @property
    def severe(self) -> bool:
        return self.severity in ("high", "critical")

    def content_id(self, repeat: int = 0) -> str:
        """The same wherever the same reply is sampled or imported."""
        shown = [self.input, self.output, self.reference, self.context, self.actions, self.trace]
        return f"item-{digest_of([*shown, self.must_mention, self.unacceptable, repeat])}"


@dataclass(frozen=True, slots=True)
class Label:
    item: str
    criterion: str
    passed: bool
    labeller: str
    at: datetime
    note: str = ""
    settles: bool = False  # the last word on a dispute, given with the others' labels in view

    @property
    def person(self) -> str:
        return person_of(self.labeller)

    @property
    def key(self) -> tuple[str, str, str, bool]:
        """A later label with the same key takes this one's place."""
        return self.person, self.item, self.criterion, self.settles


@dataclass(frozen=True)
class Labels:
    items: Mapping[str, Item] = field(default_factory=dict)
    labels: tuple[Label, ...] = ()

    @classmethod
    def of(cls, items: Iterable[Item], labels: Iterable[Label]) -> Self:
        """Repeats are folded, so two files can be joined in any order."""
        by_id: dict[str, Item] = {}
        for item in items:
            if first := by_id.get(item.id):
                item = replace(
                    item,
                    criteria=tuple(dict.fromkeys((*first.criteria, *item.criteria))),
                    added=min(first.added, item.added),
                    category=first.category if item.category == "default" else item.category,
                    severity=item.severity or first.severity,
                    case_id=item.case_id or first.case_id,
                    models=item.models or first.models,
                    weight=item.weight or first.weight,
                )
            by_id[item.id] = item
        latest = {label.key: label for label in sorted(labels, key=lambda label: label.at)}
        return cls(dict(sorted(by_id.items())), tuple(latest[key] for key in sorted(latest)))

    def joined(self, other: "Labels") -> "Labels":
        items = (*self.items.values(), *other.items.values())
        return Labels.of(items, (*self.labels, *other.labels))

    def without(self, other: "Labels") -> "Labels":
        """What the other lacks."""
        given = {label.key: label for label in other.labels}
        return Labels(
            {
                item.id: item
                for item in self.items.values()
                if item.id not in other.items
                or not set(item.criteria) <= set(other.items[item.id].criteria)
            },
            tuple(
                label
                for label in self.labels
                if (known := given.get(label.key)) is None
                or (known != label and known.at <= label.at)
            ),
        )

    def label_by(
        self, labeller: str, item: str, criterion: str, settles: bool = False
    ) -> Label | None:
        key = (person_of(labeller), item, criterion, settles)
        return next((label for label in self.labels if label.key == key), None)

    @cached_property
    def opinions(self) -> Mapping[tuple[str, str], list[Label]]:
        """By item and criterion."""
        found: dict[tuple[str, str], list[Label]] = {}
        for label in self.labels:
            if label.item in self.items:
                found.setdefault((label.item, label.criterion), []).append(label)
        return dict(sorted(found.items()))

    @cached_property
    def truths(self) -> Mapping[tuple[str, str], bool]:
        """Whether people passed each item and criterion. A dispute has no truth until settled."""
        truths = {}
        for pair, labels in self.opinions.items():
            if rulings := [label for label in labels if label.settles]:
                truths[pair] = max(rulings, key=lambda label: label.at).passed
            elif len({label.passed for label in labels}) == 1:
                truths[pair] = labels[0].passed
        return truths

    @property
    def disputed(self) -> list[tuple[str, str]]:
        return [pair for pair in self.opinions if pair not in self.truths]
