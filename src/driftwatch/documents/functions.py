"""Loading and calling the Python functions that users write."""

import asyncio
import importlib
import inspect
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from driftwatch.documents.files import read_bytes
from driftwatch.documents.worker import ordinary, start_thread
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import Place, UserError

_loading = threading.RLock()
_folders: dict[str, Path] = {}  # each folder that was put on sys.path, and its project


def load_function(spec: str, root: Path) -> Callable[..., Any]:
    """The function that `checks.py:name` or `package.module:name` names.

    Every call runs the project's modules afresh, so that a reload sees edits: keep the result.
    """
    where, _, name = spec.strip().rpartition(":")
    if not where or not all(part.isidentifier() for part in name.split(".")):
        raise UserError(f"`{spec}` must be written as `file.py:name` or `package.module:name`")
    root = root.absolute()
    file = function_file(spec, root)
    try:
        with _loading, redirect_stdout(sys.stderr):  # stdout may be carrying a JSON report
            module = _import(where, file, root)
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        message = f"cannot load `{where}`: {type(error).__name__}: {error}"
        raise UserError(message, _place_of(error, root)) from None
    function: Any = module
    for part in name.split("."):
        function = getattr(function, part, None)
    if not callable(function):
        raise UserError(f"`{where}` has no function `{name}`", Place(file) if file else None)
    return cast(Callable[..., Any], function)


def function_file(spec: str, root: Path) -> Path | None:
    """The project's file that holds the function; None for an installed package."""
    where = spec.strip().rpartition(":")[0]
    if where.endswith(".py"):
        return root / where
    stem = where.replace(".", "/")
    files = (root / f"{stem}.py", root / stem / "__init__.py")
    return next((file for file in files if file.is_file()), None)


def _import(where: str, file: Path | None, root: Path) -> ModuleType:
    _forget_projects(but=root)
    in_package = (
        file is not None
        and file.is_relative_to(root)
        and (file.parent != root and (file.parent / "__init__.py").is_file())
    )
    script = file if where.endswith(".py") and not in_package else None
    for folder in map(str, [script.parent, root] if script else [root]):
        _folders[folder] = root
        # Last, so that a project's `openai.py` cannot stand in for a library that we import late.
        if folder not in sys.path:
            sys.path.append(folder)
    importlib.invalidate_caches()
    # Cached bytecode is matched by the second, and would hide a quick edit.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        if script:
            return _run_script(script)
        if file and where.endswith(".py"):
            where = ".".join(file.relative_to(root).with_suffix("").parts)
        return importlib.import_module(where)
    finally:
        sys.dont_write_bytecode = before


def _run_script(file: Path) -> ModuleType:
    module = ModuleType(f"{file.stem}_{digest_of(str(file))}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # dataclasses and pydantic look their module up
    exec(compile(read_bytes(file), file, "exec"), vars(module))
    return module


def _forget_projects(but: Path) -> None:
    """Drop every module that came from a project, and other projects' folders."""
    stale = {
        name
        for name, module in list(sys.modules.items())
        if "." not in name and name not in ("__main__", "driftwatch") and _home(module) in _folders
    }
    for name in [name for name in list(sys.modules) if name.partition(".")[0] in stale]:
        del sys.modules[name]
    for folder in [folder for folder, root in _folders.items() if root != but]:
        del _folders[folder]
        if folder in sys.path:
            sys.path.remove(folder)


def _home(module: object) -> str:
    """The entry of sys.path in which a top-level module was found."""
    known = getattr(module, "__dict__", {})
    location = next(iter(known.get("__path__") or ()), known.get("__file__"))
    return str(Path(location).parent) if isinstance(location, str) else ""


def _place_of(error: BaseException, root: Path) -> Place | None:
    if isinstance(error, SyntaxError) and error.filename:
        return Place(Path(error.filename), error.lineno)
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if file.is_relative_to(root) and not {"site-packages", "driftwatch"} & set(
            file.relative_to(root).parts
        ):
            return Place(file, frame.lineno)
    return None


async def call_function(function: Callable[..., Any], *args: Any, timeout: float) -> Any:  # noqa: ASYNC109
    """The function's result. Raises what it raises, or TimeoutError.

    Users' code never runs on our event loop, and only on threads that do not hold up an exit.
    """
    async with asyncio.timeout(timeout):
        if inspect.iscoroutinefunction(function):
            result = function(*args)
        else:
            result = await asyncio.wrap_future(start_thread(lambda: function(*args))[0])
        if inspect.isawaitable(result):
            running = asyncio.run_coroutine_threadsafe(_contained(result), _users_loop())
            return await asyncio.wrap_future(running)
        return result


async def _contained(awaitable: Awaitable[Any]) -> Any:
    try:
        return await awaitable
    except BaseException as error:
        raise ordinary(error) from None


@cache
def _users_loop() -> asyncio.AbstractEventLoop:
    """One loop for good, since modules keep clients that belong to the loop of their first use."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
