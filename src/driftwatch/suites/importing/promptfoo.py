"""promptfoo's tests as cases."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from pathlib import Path
from typing import Any, NamedTuple

from driftwatch.documents.tree import Scalar, as_json, locate
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import excerpt
from driftwatch.suites.importing.conversion import (
    Conversion,
    Draft,
    NotCarriedError,
    mapping,
)
from driftwatch.suites.importing.promptfoo_assertions import Assertions, number
from driftwatch.suites.importing.promptfoo_config import Prompt, advise, first_prompt, first_tools
from driftwatch.suites.importing.promptfoo_files import FILE, References, filled, is_file
from driftwatch.suites.importing.promptfoo_sheet import sheet_tests
from driftwatch.suites.importing.records import (
    SHEETS,
    Records,
    SheetFile,
    items_of,
    split_sheet_name,
)

CONFIG_KEYS = frozenset(("tests", "prompts", "providers", "targets", "scenarios", "defaultTest"))

_ONE_TARGET = "a watch sends all its cases to one target with one prompt"
_CARRIED = ("description", "vars", "assert", "metadata", "options", "threshold", "providerOutput")
_LOST = {
    **dict.fromkeys(("provider", "providers", "prompts"), _ONE_TARGET),
    "assertScoringFunction": "it is code; here all checks must pass",
    "rubricPrompt": "the judge's prompt is driftwatch's own",
    "storeOutputAs": "an input cannot quote an earlier reply; `turns` sends it as history",
}
_CARRIED_OPTIONS = ("prefix", "suffix", "disableVarExpansion", "disableDefaultAsserts")
_HARMLESS_OPTIONS = ("provider", "runSerially", "disableConversationVar")
_CODE_OPTIONS = ("transform", "postprocess", "transformVars")


class Layer(NamedTuple):
    """A test, or a part that it inherits."""

    place: Place
    test: Mapping[str, Any]


def convert_promptfoo(source: Path, root: Path, records: Records, into: Conversion) -> None:
    """From a config, or from a file that holds only tests."""
    first = records[0][1] if len(records) == 1 else None
    config = first if isinstance(first, dict) and not CONFIG_KEYS.isdisjoint(first) else {}
    if "vars" in config or "assert" in config:  # a lone test can name `providers` too
        config = {}
    references = References(source, root, config)
    prompt = first_prompt(config, root, references, into)
    tools = first_tools(config, references, into)
    reader = _Reader(references, prompt, [t["name"] for t in tools if "name" in t], into)
    if config:
        reader.read_config(config, source)
    else:
        for test in reader.layers(records):
            reader.convert([], [test])
    reader.add_conversations()
    advise(config, source, prompt, tools, into)


class _Reader:
    def __init__(
        self, references: References, prompt: Prompt, tools: Sequence[str], into: Conversion
    ) -> None:
        self.references = references
        self._prompt = prompt
        self._tools = tools
        # The tests that are turns, by conversation. None stands for one that was not carried over.
        self._conversations: dict[str | int, list[Draft | None]] = {}
        self._into = into

    def read_config(self, config: Mapping[str, Any], source: Path) -> None:
        def under(owner: Mapping[str, Any], key: str, file: Path) -> list[Layer]:
            return self.layers(items_of(owner.get(key), Place(file, locate(owner, [key]))))

        defaults = under(config, "defaultTest", source)
        for test in under(config, "tests", source):
            self.convert(defaults, [test])
        runs = count(1)
        for place, scenario in under(config, "scenarios", source):
            shared, tests = (under(scenario, key, place.file) for key in ("config", "tests"))
            for variant, run in zip(shared or [Layer(place, {})], runs, strict=False):
                for test in tests or [Layer(place, {})]:
                    self.convert(defaults, [variant, test], run)
        for key in ("redteam", "extensions", "nunjucksFilters"):
            if config.get(key):
                place = Place(source, locate(config, [key]))
                self._into.lose(f"`{key}`: it runs code, and importing runs none", place)

    def layers(self, entries: Records) -> list[Layer]:
        """Each mapping among the entries, and in the files that they name."""
        layers = []
        for place, entry in entries:
            with self._into.carrying("a file of tests", place):
                for at, item in self._in_files(entry) if _names_file(entry) else [(place, entry)]:
                    with self._into.carrying("the test", at):
                        test, at = self.references.followed(item, at)
                        layers.append(Layer(at, mapping(test, "it")))
        return layers

    def _in_files(self, entry: Any) -> Iterator[tuple[Place, Any]]:
        reference, sheet_name = split_sheet_name(entry if isinstance(entry, str) else entry["path"])
        for name in self.references.names(reference):
            if Path(name).name.startswith("~$"):  # Excel's lock on a workbook that is open
                continue
            if not name.lower().endswith(SHEETS):
                yield from self.references.records(name)
                continue
            try:
                content, path = self.references.content(name), self.references.path(name)
                yield from sheet_tests(SheetFile(content, path, sheet_name), self._into)
            except UserError as error:
                raise NotCarriedError(str(error.faults[0])) from None

    def convert(self, defaults: Sequence[Layer], own: Sequence[Layer], scenario: int = 0) -> None:
        """Each variant of a scenario has a number, and is a conversation of its own."""
        place, layers = own[-1].place, [*defaults, *own]
        self._into.reserve(1, place)
        with self._into.carrying("the test", place):
            options = self._merged(layers, "options")
            turns = self._conversation_of(layers, options, scenario)
            if turns is not None:
                turns.append(None)  # until it is known that the test can be carried over
            self._account_for(layers, options)
            variables = self._merged(layers, "vars")
            choices = [
                self._choices(value, not as_json(options.get("disableVarExpansion")))
                for value in variables.values()
            ]
            self._into.reserve(math.prod(map(len, choices)) - 1, place)
            asserting = own if as_json(options.get("disableDefaultAsserts")) else layers
            drafts = []
            for values in product(*choices):
                draft = self._draft(layers, dict(zip(variables, values, strict=True)), options)
                assertions = Assertions(draft, self.references, self._into, self._tools)
                for at, test in asserting:
                    assertions.carry(*self.references.followed(test.get("assert"), at))
                if self._prompt.chat:
                    draft.input = self._prompt.chat.messages(draft.input)
                drafts.append(draft)
            if turns is not None:
                turns[-1:] = drafts
            for draft in drafts if turns is None else ():
                self._into.add(draft)

    def _conversation_of(
        self, layers: Sequence[Layer], options: Mapping[str, Any], scenario: int
    ) -> list[Draft | None] | None:
        """The turns so far of the conversation that the test is part of, if it is."""
        named = self._merged(layers, "metadata").get("conversationId")
        if as_json(options.get("disableConversationVar")) or not (named or self._prompt.converses):
            return None
        return self._conversations.setdefault(str(named) if named else scenario, [])

    def add_conversations(self) -> None:
        for name, tests in self._conversations.items():
            if not (turns := [test for test in tests if test]):
                continue
            first = turns[0]
            with self._into.carrying("the conversation", first.place):
                if len(turns) < len(tests):
                    raise NotCarriedError("one of its turns is not carried over")
                if self._prompt.chat:  # the messages before the last were sent in the first turn
                    for turn in turns[1:]:
                        turn.input = turn.input[-1:]
                fields = {key: first.fields.get(key) for key in ("category", "metadata")}
                title = name if isinstance(name, str) else first.title
                self._into.add(Draft(first.place, None, title, fields, turns=turns))

    def _merged(self, layers: Sequence[Layer], key: str) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for place, test in layers:
            for _, part in items_of(self.references.followed(test.get(key), place)[0], place):
                parts = self.references.records(part) if isinstance(part, str) else [(place, part)]
                for _, each in parts:
                    merged.update(mapping(each, f"`{key}`"))
        return merged

    def _account_for(self, layers: Sequence[Layer], options: Mapping[str, Any]) -> None:
        if code := [key for key in _CODE_OPTIONS if options.get(key)]:
            raise NotCarriedError(f"it depends on `{code[0]}`, which is code")
        if any(test.get("providerOutput") is not None for _, test in layers):
            raise NotCarriedError("it has a ready `providerOutput`, so it tests no target")
        for place, test in layers:
            if number(test.get("threshold")) not in (None, 1):
                self._into.lose("`threshold` of the test: here all checks must pass", place)
            keys = [key for key in test if key not in _CARRIED]
            if isinstance(test.get("options"), dict):
                keys += [
                    k for k in test["options"] if k not in _CARRIED_OPTIONS + _HARMLESS_OPTIONS
                ]
            for key in keys:
                why = _LOST.get(key, "driftwatch has no such setting for a case")
                self._into.lose(f"`{excerpt(key, 80)}` of the test: {why}", place)

    def _choices(self, value: Any, expand: bool) -> list[Any]:
        """A list of text, or a glob, makes one test for each."""
        if expand and isinstance(value, list) and value and type(value[0]) is str:
            return [self._loaded(item) for item in value]
        if expand and is_file(value):
            return [self._loaded(FILE + name) for name in self.references.names(value)]
        return [self._loaded(value)]

    def _loaded(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._loaded(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._loaded(item) for item in value]
        if not is_file(value):
            return value
        if value.lower().endswith((".yaml", ".yml")):
            return json.dumps(as_json(self.references.value(value)), ensure_ascii=False)
        return self.references.text(value.removeprefix(FILE).strip()).strip()

    def _draft(
        self, layers: Sequence[Layer], variables: dict[str, Any], options: Mapping[str, Any]
    ) -> Draft:
        place = layers[-1].place
        for name, value in variables.items():
            if isinstance(value, str) and not isinstance(value, Scalar):
                try:
                    variables[name] = filled(value, variables)
                except NotCarriedError as error:
                    lost = f"the template in `{excerpt(name, 80)}`, which stays as typed: {error}"
                    self._into.lose(lost, place)
        for key in ("prefix", "suffix"):
            if options.get(key):
                variables[f"prompt_{key}"] = str(options[key])
                self._into.note(f"Add {{{{ prompt_{key} | default('') }}}} to the target's prompt.")
        metadata = as_json(self._merged(layers, "metadata"))
        draft = Draft(place, variables)
        if isinstance(metadata.get("category"), str):
            draft.fields["category"] = metadata.pop("category")
        for _, test in layers:
            if isinstance(test.get("description"), str):
                draft.title = metadata["description"] = str(test["description"])
        draft.fields["metadata"] = metadata or None
        return draft


def _names_file(entry: Any) -> bool:
    """A path, or the `{path, config}` form that a generator of tests takes."""
    return isinstance(entry.get("path") if isinstance(entry, dict) else entry, str)
