"""Reading and writing whole files."""

import os
import tempfile
from pathlib import Path

from driftwatch.records.faults import Place, UserError

MAX_FILE_BYTES = 100 * 1024 * 1024


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError("the file is over the limit of 100 MB; split it", Place(path))
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read the file: {error.strerror}", Place(path)) from None


def read_text(path: Path) -> str:
    return decoded(read_bytes(path), path)


def decoded(content: bytes, path: Path) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError("the file is not UTF-8; save it as UTF-8", Place(path, line)) from None


def write_file(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Replace the file in one step, so that neither a crash nor a reader finds half of it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as f:
                f.write(content.encode() if isinstance(content, str) else content)
                f.flush()
                os.fsync(f.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot write the file: {error.strerror}", Place(path)) from None


def check_writable(path: Path) -> None:
    """Refuse before costly work whose result could not be written."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        problem = f"cannot write the file: {error.strerror}; name another folder with --output"
        raise UserError(problem, Place(path)) from None
