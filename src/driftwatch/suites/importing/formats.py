"""Telling which tool a file is from, and converting it."""

from enum import StrEnum
from pathlib import Path

from driftwatch.documents.files import read_bytes, read_text
from driftwatch.documents.sheets import column_name
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import some
from driftwatch.suites.importing.conversion import Conversion
from driftwatch.suites.importing.promptfoo import CONFIG_KEYS, convert_promptfoo
from driftwatch.suites.importing.promptfoo_sheet import RESERVED, sheet_tests
from driftwatch.suites.importing.records import (
    SHEETS,
    Records,
    SheetFile,
    document_records,
    sample_rows,
    split_sheet_name,
)
from driftwatch.suites.importing.samples import Match, convert_samples


class Tool(StrEnum):
    PROMPTFOO = "promptfoo"
    OPENAI_EVALS = "openai-evals"
    INSPECT = "inspect"
    DEEPEVAL = "deepeval"


_TELLTALES = {
    Tool.PROMPTFOO: {"vars", "assert", *map(column_name, CONFIG_KEYS)},
    Tool.OPENAI_EVALS: {"ideal"},
    Tool.DEEPEVAL: {"expected_output", "actual_output", "retrieval_context", "expected_tools"}
    | {"expectations", "scenario"},
    Tool.INSPECT: {"target", "choices"},
}


def convert(
    source: Path, root: Path, into: Conversion, tool: Tool | None = None, match: Match | None = None
) -> Tool:
    """Add the file's cases to the conversion, and say which tool's file it was taken for."""
    name, sheet_name = split_sheet_name(source.name)
    source = source.parent / name
    if source.suffix.lower() not in SHEETS:
        records = document_records(read_text(source), source)
    else:
        file = SheetFile(read_bytes(source), source, sheet_name)
        if file.other_sheets:
            others = some(file.other_sheets)
            into.note(
                f"Only the first sheet was read. For {others}, import '{name}#SHEET' with a --name."
            )
        is_promptfoo = tool is Tool.PROMPTFOO or (tool is None and file.has_column(RESERVED))
        records = sheet_tests(file, into) if is_promptfoo else list(sample_rows(file))
    if not records:
        raise UserError("the file holds no tests", Place(source))
    tool = tool or _recognised(records, source)
    if tool is not Tool.PROMPTFOO:
        convert_samples(tool, records, match, into)
    elif match:
        raise UserError("promptfoo's assertions say how to compare; leave out --match")
    else:
        convert_promptfoo(source, root, records, into)
    return tool


def _recognised(records: Records, source: Path) -> Tool:
    keys = {
        column_name(k) for _, record in records[:100] if isinstance(record, dict) for k in record
    }
    if "case_id" in keys:
        problem = "it is a driftwatch case file already; list it under `cases` in the config"
        raise UserError(problem, Place(source))
    for tool, telltales in _TELLTALES.items():
        if keys & telltales:
            return tool
    problem = f"cannot tell which tool it is from; name it with --from: {', '.join(Tool)}"
    raise UserError(problem, Place(source))
