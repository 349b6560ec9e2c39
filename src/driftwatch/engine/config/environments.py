"""A watch's `environments`. Each is merged over the watch, and becomes a watch of its own."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from driftwatch.documents.tree import Table, as_json
from driftwatch.documents.validation import did_you_mean
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.names import environment_of, in_environment
from driftwatch.records.text import excerpt

KEYS = ("target", "schedule", "budget", "slack", "versions", "page")
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}")
_PATH = re.compile(r"^(watches\.[\w.-]+)@([\w-]+)")


def with_environments(written: Table, path: Path) -> Table:
    """The config, with one more watch for each environment.

    The watch's own entry stands for it as a whole, as when cases are edited. It takes the settings
    of its first environment that pages, so that it needs no whole target of its own.
    """
    watches = written.get("watches")
    if not isinstance(watches, Table):
        return written
    if faults := [fault for name in watches for fault in _faults(watches, name, path)]:
        raise UserError(faults)
    found = _merged(watches, Table(watches.line))
    for name, watch in watches.items():
        environments = watch.get("environments") if isinstance(watch, Table) else None
        if not environments:
            continue
        shared = _merged(watch, Table(watch.line))
        del shared["environments"]
        own = {each: _merged(shared, changes or Table(0)) for each, changes in environments.items()}
        main = next((each for each in own.values() if _pages(each)), next(iter(own.values())))
        found[name] = _merged(main, Table(0))
        found[name]["environments"] = {each: {} for each in environments}
        for each, settings in own.items():
            found[in_environment(name, each)] = settings
            found.lines[in_environment(name, each)] = environments.lines[each]
    config = _merged(written, Table(0))
    config["watches"] = found
    return config


def changes_target(written: Table, watch: str, environment: str) -> bool:
    """Whether the environment's target differs from the one that the watch itself gives."""
    own = written["watches"][watch]
    merged = _merged(own, own["environments"][environment] or Table(0))
    return bool(as_json(merged.get("target")) != as_json(own.get("target")))


def as_typed_faults(faults: Iterable[Fault]) -> Iterator[Fault]:
    """Each under the path that was typed. One that environments only inherit is given once."""
    faults = list(faults)
    messages = {fault.message for fault in faults}
    for fault in faults:
        inherited = _PATH.sub(r"\1", fault.message)
        if inherited == fault.message or inherited not in messages:
            yield replace(fault, message=_PATH.sub(r"\1.environments.\2", fault.message))


def _pages(settings: Table) -> bool:
    return str(settings.get("page", "true")).lower() not in ("false", "no", "off", "0")


def _merged(base: Table, changes: Table) -> Table:
    """Mappings are merged key by key, unless they are of different kinds. All else is replaced."""
    merged = Table(base.line)
    merged.update(base)
    merged.lines = base.lines | changes.lines
    for key, value in changes.items():
        before = base.get(key)
        both = isinstance(value, Table) and isinstance(before, Table)
        if both and before and value.get("kind", before.get("kind")) == before.get("kind"):
            value = _merged(before, value)
        merged[key] = value
        # A secret replaces the watch's, whether that is given as a value or as a file.
        other_form = key.removesuffix("_file") if key.endswith("_file") else f"{key}_file"
        if other_form not in changes:
            merged.pop(other_form, None)
    return merged


def _faults(watches: Table, name: str, path: Path) -> Iterator[Fault]:
    watch = watches[name]
    if environment_of(name) or name.endswith("@"):
        problem = "a watch's name is up to 63 letters, digits, dots, dashes or underscores"
        yield Fault(problem, Place(path, watches.lines.get(name)))
    environments: Any = watch.get("environments") if isinstance(watch, Table) else None
    if environments and not isinstance(environments, Table):
        problem = "`environments` must be a mapping, such as `{eu: {}, staging: {page: false}}`"
        yield Fault(problem, Place(path, watch.lines.get("environments")))
    if not isinstance(environments, Table):
        return
    for each, changes in environments.items():
        place, shown = Place(path, environments.lines.get(each)), excerpt(each, 40)
        if not _NAME.fullmatch(each):
            yield Fault(
                "an environment's name is up to 32 letters, digits, dashes or underscores", place
            )
        elif f"{name}.{each}" in watches:
            yield Fault(
                f"`{shown}` and the watch `{name}.{each}` would share a baseline file", place
            )
        if changes is None:
            continue
        if not isinstance(changes, Table):
            yield Fault(
                f"the environment `{shown}` must be a mapping; `{{}}` changes nothing", place
            )
            continue
        for key in (key for key in changes if key not in KEYS):
            hint = did_you_mean(key, KEYS) or f"; it takes {', '.join(KEYS)}"
            problem = f"`{excerpt(key, 40)}` cannot be set for an environment{hint}"
            yield Fault(problem, place.at(changes.lines.get(key)))
