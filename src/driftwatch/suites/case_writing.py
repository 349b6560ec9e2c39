"""Cases back into text that reads as the same cases: as files, or as one run of bytes."""

import base64
import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from driftwatch.documents.files import write_file
from driftwatch.documents.yaml import parse_yaml
from driftwatch.records.cases import Case, Turn
from driftwatch.records.digests import digest_of_bytes
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.suites.case_model import case_from
from driftwatch.suites.discovery import FIXTURE_FOLDER
from driftwatch.suites.yaml_writing import dump_yaml

# Format 2 added `turns` and `tool_results`. Cases without them are still packed as format 1.
PACK_FORMATS = (1, 2)


def case_data(case: Case | Turn) -> dict[str, Any]:
    """The case or turn as its author would write it, with the defaults left out."""
    data: dict[str, Any] = {}
    for field in fields(case):
        value = getattr(case, field.name)
        if field.name == "place" or value == field.default:
            continue
        if field.name == "fixture":
            data[f"input_{value.kind}"] = _fixture_path(value.name, value.content)
        elif field.name == "turns":
            data["turns"] = list(map(case_data, value))
        else:
            data[field.name] = [rule.spec for rule in value] if field.name == "checks" else value
    return data


def _fixture_path(name: str, content: bytes) -> str:
    # The target sees the name, so it stays; the folder keeps namesakes apart.
    return f"{FIXTURE_FOLDER}/{digest_of_bytes(content)}/{name}"


def fixture_files(cases: Sequence[Case]) -> dict[str, bytes]:
    found = (case.fixture for case in cases if case.fixture)
    return {_fixture_path(fixture.name, fixture.content): fixture.content for fixture in found}


def write_cases(cases: Sequence[Case], path: Path) -> list[Path]:
    """Write the fixtures and then a new YAML file, or nothing if that would replace anything."""
    files = {path.parent / name: content for name, content in fixture_files(cases).items()}
    files[path] = "\n".join(dump_yaml([case_data(case)]) for case in cases).encode()
    _write_new(files)
    return list(files)


def _write_new(files: Mapping[Path, bytes]) -> None:
    new = {path: content for path, content in files.items() if not os.path.lexists(path)}
    faults = [
        Fault("the file exists already, and is left as it is; choose another name", Place(path))
        for path, content in files.items()
        if path not in new and not (path.is_file() and path.read_bytes() == content)
    ]
    if faults:
        raise UserError(faults)
    for path, content in new.items():
        write_file(path, content)


def pack_cases(cases: Sequence[Case]) -> bytes:
    """The cases and their fixtures as one YAML document. This is a stored format."""
    packed = _packed(cases)
    # The pack may become the only copy.
    if _packed(unpack_cases(packed, Path("packed cases"))) != packed:
        raise UserError("these cases would not read back as they are, so nothing was stored")
    return packed


def _packed(cases: Sequence[Case]) -> bytes:
    fixtures = {
        name: base64.b64encode(data).decode() for name, data in fixture_files(cases).items()
    }
    version = 2 if any(case.turns or case.tool_results for case in cases) else 1
    pack = {"format": version, "cases": list(map(case_data, cases)), "fixtures": fixtures}
    return dump_yaml(pack).encode()


def unpack_cases(packed: bytes, source: Path) -> list[Case]:
    """Undo `pack_cases`. Errors name `source` and quote nothing: the cases may be sealed ones."""
    try:
        (pack,) = parse_yaml(packed.decode(), source, limited=False)
        if (version := int(pack["format"])) in PACK_FORMATS:
            files = {name: base64.b64decode(data) for name, data in pack["fixtures"].items()}
            return [case_from(tree, Place(source), files.__getitem__) for tree in pack["cases"]]
    except (UserError, ValueError, LookupError, TypeError, AttributeError):
        raise UserError("the cases in it cannot be read", Place(source)) from None
    problem = f"its cases are in format {version}, which this driftwatch can't read; upgrade it"
    raise UserError(problem, Place(source))
