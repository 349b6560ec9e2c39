"""Starting a project for the user's own system, once it has answered a question."""

import asyncio
import glob
import os
from pathlib import Path
from textwrap import indent
from typing import Any

from driftwatch.cli.demo.scaffold import TEMPLATES, Started, refuse_obstacles, write_project
from driftwatch.cli.onboarding.first_call import FirstCall, first_call
from driftwatch.cli.onboarding.settings_guess import QUESTION_KEYS, System
from driftwatch.documents.files import read_text
from driftwatch.records.faults import Place, UserError
from driftwatch.suites.yaml_writing import dump_yaml

FIRST_CASES = "cases/first.yaml"

_SYSTEM_PROMPT = "prompts/system.md"
_DEFAULT_QUESTION = "What can you help me with? Answer in one sentence."
_CASES = """\
# A case is an input and what must be true of the reply. The best ones are failures that you have
# seen. Each JSON, YAML, CSV or .xlsx file in this folder is read.

- case_id: answers-at-all
  smoke: true                    # also run every hour
{input}  checks:
    - regex: \\S                  # any reply that is not empty; say here what a good one holds

# - case_id: return-window
#   category: policy
#   input: How long do I have to return a pair of shoes?
#   checks:
#     - contains: 30 days
"""


def start_for_system(
    system: System, question: str | None, config: Path, log: Path | None = None
) -> tuple[Started, FirstCall]:
    """Raises NoAnswerError, with nothing written, if the system does not answer."""
    folder, question = config.parent, question or _DEFAULT_QUESTION
    refuse_obstacles([config, folder / FIRST_CASES])  # before the call, which may cost money
    traffic = _traffic_settings(log, folder) if log else ""
    call = asyncio.run(first_call(system, question))
    target = dict(call.target)
    files = {FIRST_CASES: _CASES.format(input=indent(dump_yaml({"input": question}), "  "))}
    if target["kind"] != "http" and not (folder / _SYSTEM_PROMPT).exists():
        target["system"] = f"file:{_SYSTEM_PROMPT}"
        files[_SYSTEM_PROMPT] = "You are a helpful assistant.\n"
    contents = {config: _config(target) + traffic} | {
        folder / name: text for name, text in files.items()
    }
    return write_project(folder, {path: text.encode() for path, text in contents.items()}), call


def _traffic_settings(log: Path, folder: Path) -> str:
    """Raises UserError if no conversation can be read from the log's start."""
    from driftwatch.traffic.log_files import LogFile

    if not log.is_file():
        raise UserError("there is no such file", Place(log))
    first = next(LogFile(log, {}, None, False).batches(), None)
    if not (first and first.entries):
        problem = first.faults[0].message if first and first.faults else "it has no conversation"
        raise UserError(f"{problem}. Run init without --log, and then `traffic add`", Place(log))
    written = dump_yaml({"traffic": {"files": [glob.escape(os.path.relpath(log, folder))]}})
    return "\n" + indent(f"# The daemon follows these as they grow.\n{written}", " " * 4)


def _config(target: dict[str, Any]) -> str:
    """The starter's config, with this target in place of its own."""
    before, heading, rest = read_text(TEMPLATES / "starter/driftwatch.yaml").partition("target:\n")
    written = dump_yaml(target)
    if tuple(target.get("body", ()))[:2] == QUESTION_KEYS[:2]:
        advice = "# The question goes under each usual key. Keep the one that your service reads."
        written = written.replace("\nbody:\n", f"\n{advice}\nbody:\n")
    return before + heading + indent(written, " " * 6) + rest[rest.index("\n    cases:") :]
