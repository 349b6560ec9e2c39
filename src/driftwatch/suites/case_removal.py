"""Taking one case out of a file, and leaving every other character as its author wrote it."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ruamel.yaml import YAML, events

from driftwatch.documents.files import decoded
from driftwatch.documents.xlsx import is_workbook, read_workbook
from driftwatch.documents.xlsx_archive import with_row_cleared
from driftwatch.records.cases import Case
from driftwatch.records.faults import Place, UserError
from driftwatch.suites.case_model import FixtureReader
from driftwatch.suites.cases import parse_cases

_MOST_TRIES = 5
_AS_TYPED = json.JSONDecoder(parse_int=str, parse_float=str)


def without_cases(
    content: bytes, path: Path, case_ids: Iterable[str], read_fixture: FixtureReader
) -> bytes:
    """The file without these cases. A cut counts only if the others then read as before."""
    if is_workbook(path):
        for case_id in case_ids:
            content = _without_row(content, path, case_id, read_fixture)
        return content
    text = decoded(content, path)
    for case_id in case_ids:
        text = without_case(text, path, case_id, read_fixture)
    return text.encode("utf-8-sig" if text and content.startswith(codecs.BOM_UTF8) else "utf-8")


def _find(
    content: bytes, path: Path, case_id: str, read_fixture: FixtureReader
) -> tuple[list[Case], Callable[[bytes], bool]]:
    """The case and those after it, and a test of whether an edit removes that case alone."""
    cases = parse_cases(content, path, read_fixture).cases
    index = next((i for i, case in enumerate(cases) if case.case_id == case_id), None)
    if index is None:
        raise UserError(f"`{case_id}` is no longer in this file", Place(path))

    def keeps_the_others(edited: bytes) -> bool:
        left = parse_cases(edited, path, read_fixture)
        return left.cases == cases[:index] + cases[index + 1 :] and not left.faults

    return cases[index:], keeps_the_others


def without_case(text: str, path: Path, case_id: str, read_fixture: FixtureReader) -> str:
    """The text of a JSON, YAML or CSV file without the case."""
    from_case, keeps_the_others = _find(text.encode(), path, case_id, read_fixture)
    for cut in islice(_cuts(text, path, from_case), _MOST_TRIES):
        if keeps_the_others(cut.encode()):
            return cut
    raise UserError(
        f"`{case_id}` cannot be taken out without changing other cases; "
        "if they use a YAML anchor that it sets, move the anchor to one of them first",
        from_case[0].place,
    )


def _without_row(content: bytes, path: Path, case_id: str, read_fixture: FixtureReader) -> bytes:
    (case, *_), keeps_the_others = _find(content, path, case_id, read_fixture)
    place = case.place
    assert place
    assert place.line
    part = next(s.part for s in read_workbook(content, place.file) if s.place.sheet == place.sheet)
    try:
        if keeps_the_others(cut := with_row_cleared(content, part, place.line)):
            return cut
        why = "other cases would change, as they do when they share a merged cell with it"
    except ValueError as error:
        why = str(error)
    raise UserError(
        f"`{case.case_id}` is not taken out, because {why}; delete the row yourself, and add its "
        "`case_id`, the date as `retired` and a `reason` to the list in retired/WATCH.yaml",
        place,
    )


def _cuts(text: str, path: Path, from_case: list[Case]) -> Iterator[str]:
    case_id, suffix = from_case[0].case_id, path.suffix.lower()
    line, *next_line = (case.place.line or 1 if case.place else 1 for case in from_case[:2])
    if suffix in (".csv", ".tsv"):
        lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", text)
        end = next_line[0] - 1 if next_line else len(lines)
        while not lines[end - 1].strip(",;|\t \r\n"):
            end -= 1
        yield "".join(lines[: line - 1] + lines[end:])
        return
    spans = _yaml_spans if suffix in (".yaml", ".yml") else _json_spans
    for start, end in spans(text, line, case_id):
        yield _joined(text[:start], text[start + len(text[start:end].rstrip()) :])


def _json_spans(text: str, line: int, case_id: str) -> Iterator[tuple[int, int]]:
    *earlier, own = text.split("\n")[:line]
    offset = sum(len(each) + 1 for each in earlier)
    for brace in re.finditer(r'\{(?=\s*("|$))', own):
        with suppress(ValueError):  # the brace is within a string
            found, end = _AS_TYPED.raw_decode(text, offset + brace.start())
            if str(found.get("case_id") or found.get("id")).strip() == case_id:
                yield offset + brace.start(), end


def _yaml_spans(text: str, line: int, case_id: str) -> Iterator[tuple[int, int]]:
    """The mappings that start on the line, the likeliest first."""
    spans, opened, end = [], [], 0
    for event in YAML(typ="safe", pure=True).parse(text):
        if isinstance(event, events.CollectionStartEvent):
            opened.append(event)
        elif isinstance(event, events.NodeEvent):
            end = event.end_mark.index
        elif isinstance(event, events.CollectionEndEvent):
            start = opened.pop()
            # An indented collection is closed by the next token, after the next case's comments.
            end = event.end_mark.index if start.flow_style else end
            if isinstance(event, events.MappingEndEvent) and start.start_mark.line + 1 == line:
                spans.append((start.start_mark.index, end))
    yield from sorted(spans, key=lambda span: (case_id not in text[span[0] : span[1]], span[0]))


def _joined(before: str, after: str) -> str:
    """What stood around an item, without the item's dash, comma or empty line."""
    lead = before.rstrip()
    if lead.rpartition("\n")[2].strip() == "-":
        before = lead.removesuffix("-")
    elif comma := re.match(r"\s*,\s*", after):
        return before + after[comma.end() :]
    elif lead.endswith(",") and after.lstrip().startswith("]"):
        return lead.removesuffix(",") + after
    if before.rpartition("\n")[2].strip() or not (
        rest := re.match(r"[ \t]*(#.*)?\r?(\n|$)", after)
    ):
        return before + after
    before, after = before.rstrip(" \t"), after[rest.end() :]
    for separator in ("\n", "\r\n", "---\n", "---\r\n"):
        if not before or f"\n{before}".endswith(f"\n{separator}"):
            after = after.removeprefix(separator)
    return before + after
