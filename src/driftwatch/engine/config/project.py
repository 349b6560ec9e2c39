"""A config file, read and checked, and the parts that all its watches share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from driftwatch.documents.fields import read_secret
from driftwatch.documents.tree import Table, locate
from driftwatch.documents.validation import did_you_mean, validate
from driftwatch.documents.yaml import read_yaml
from driftwatch.engine.config.environments import as_typed_faults, changes_target, with_environments
from driftwatch.engine.config.settings import DEFAULT_STORE, Settings
from driftwatch.engine.config.traffic import SHORTEST_TOKEN
from driftwatch.engine.config.variables import Location, Overrides, Unset, expanded
from driftwatch.notify.routing import Routing
from driftwatch.records.faults import Fault, Place, StoreError, UserError
from driftwatch.records.names import environment_of, in_environment, suite_of
from driftwatch.records.text import some
from driftwatch.suites.baseline_file import read_baseline
from driftwatch.targets.kinds import host_of

if TYPE_CHECKING:
    from driftwatch.store.database import Store

_TELLING = ("slack", "alertmanager", "webhook", "public_url")


class ShortTokenError(UserError):
    """Guesses are not limited, so a token must be too long to guess."""


@dataclass(frozen=True)
class Project:
    path: Path
    settings: Settings
    written: Table  # with its environments merged, and no variable filled in
    unset: tuple[Unset, ...]
    as_typed: Table

    @property
    def root(self) -> Path:
        return self.path.parent

    def place(self, *location: str | int) -> Place:
        return Place(self.path, locate(self.written, location))

    def watch_name(self, asked: str | None) -> str:
        """The watch that a command is about, or one environment of it if `asked` names one.

        The watch need not be named when there is only one.
        """
        names = list(dict.fromkeys(map(suite_of, self.watch_names(asked))))
        if len(names) > 1:
            raise UserError(f"choose a watch with --watch: {some(names, 20)}", Place(self.path))
        return in_environment(names[0], environment_of(asked or ""))

    def environment_name(self, asked: str | None) -> str:
        """`watch_name`, for a command that must be told which environment."""
        name = self.watch_name(asked)
        if known := self.settings.watches[name].environments:
            raise UserError(
                f"choose an environment with --env: {some(known, 20)}", Place(self.path)
            )
        return name

    def watch_names(self, asked: str | None) -> list[str]:
        """Each watch that runs, and each environment, of those that `asked` names."""
        suite, environment = suite_of(asked or ""), environment_of(asked or "")
        names = [name for name, own in self.settings.watches.items() if not own.environments]
        for kind, wanted, part in (
            ("watch", suite, suite_of),
            ("environment", environment, environment_of),
        ):
            known = list(dict.fromkeys(filter(None, map(part, names))))
            if wanted and wanted not in known:
                hint = did_you_mean(wanted, known) or f"; there is {some(known, 20) or 'none'}"
                raise UserError(f"no {kind} is named `{wanted}`{hint}", Place(self.path))
            names = [name for name in names if not wanted or part(name) == wanted]
        return names

    def history_names(self, asked: str | None) -> list[str] | None:
        """The names to look for in the store. None stands for all, removed watches too."""
        return [*self.watch_names(asked), asked] if asked else None

    @cached_property
    def suite_names(self) -> list[str]:
        """The watches as the config names them."""
        return [name for name in self.settings.watches if not environment_of(name)]

    def environments_of(self, watch: str) -> list[str]:
        """The full name of each environment of the watch, or else its own."""
        suite = suite_of(watch)
        known = self.settings.watches[suite].environments
        return [in_environment(suite, each) for each in known] or [suite]

    def main_environment(self, watch: str) -> str:
        """The first that pages. It speaks for the watch where one has to."""
        if not self.settings.watches[watch].environments:
            return watch
        names = self.environments_of(watch)
        return next((name for name in names if self.settings.watches[name].page), names[0])

    def command(self, words: str, watch: str) -> str:
        """A command about the watch, ready to paste."""
        named = f" --watch {suite_of(watch)}" if len(self.suite_names) > 1 else ""
        environment = environment_of(watch)
        return f"driftwatch {words}{named}" + (f" --env {environment}" if environment else "")

    def baseline_path(self, watch: str) -> Path:
        """Where its baseline is written."""
        path = self.settings.watches[watch].baseline
        path = path or self.root / "baselines" / f"{suite_of(watch)}.json"
        environment = environment_of(watch)
        return path.with_suffix(f".{environment}{path.suffix}") if environment else path

    def baseline_in_force(self, watch: str) -> Path:
        """Until it has its own, the heir of a watch reads the baseline from before environments."""
        name = self.main_environment(watch)
        own, suite = self.baseline_path(name), suite_of(name)
        earlier = self.baseline_path(suite)
        inherits = name != suite and not own.exists() and earlier.exists()
        return earlier if inherits and self.heir_of(suite) == name else own

    def heir_of(self, watch: str) -> str | None:
        """The environment whose target is the one that the watch had before it had any."""
        names = sorted(self.environments_of(watch), key=lambda n: not self.settings.watches[n].page)
        baseline = read_baseline(self.baseline_path(watch))
        if host := baseline and baseline.setup.get("host"):
            same = [name for name in names if host_of(self.settings.watches[name].target) == host]
            if len(same) == 1:
                return same[0]
            names = same or names
        unchanged = (
            name
            for name in names
            if not changes_target(self.as_typed, watch, environment_of(name) or "")
        )
        return next(unchanged, None)

    def labels_path(self, watch: str) -> Path:
        judge = self.settings.watches[watch].judge
        return (judge and judge.labels) or self.root / "labels" / f"{suite_of(watch)}.jsonl"

    def output_path(self, path: Path, output: Path | None) -> Path:
        """Where a project file is written under --output: at the same place within it."""
        if output is None:
            return path
        return output / (
            path.relative_to(self.root) if path.is_relative_to(self.root) else path.name
        )

    def require(self, *parts: Location) -> None:
        """Refuse to go on where a variable is unset in one of the parts that are to be used."""
        if faults := self.unset_faults(parts):
            raise UserError(faults)

    def require_calls(self, watch: str) -> None:
        """What it takes to run a watch's cases, which is no Slack secret."""
        parts = ("target", "judge", "embeddings", "cases", "checks", "versions", "baseline")
        self.require(*(("watches", watch, part) for part in parts))

    def require_telling(self, watches: Iterable[str]) -> None:
        own = (("watches", watch, "slack") for watch in watches)
        self.require(*((part,) for part in _TELLING), *own)

    def unset_faults(self, parts: Iterable[Location]) -> list[Fault]:
        wanted = list(parts)
        return _once_each(
            _unset_fault(each, self.place(*each.location))
            for each in self.unset
            if any(each.location[: len(part)] == part for part in wanted)
        )

    def routing(self) -> Routing:
        settings = self.settings
        own = {name: settings.watches[name].slack for name in self.watch_names(None)}
        try:
            return Routing(settings.slack, settings.alertmanager, settings.webhook, own)
        except UserError as error:
            faults = [Fault(fault.message, Place(self.path)) for fault in error.faults]
            raise UserError(faults) from None

    def web_token(self) -> str | None:
        """None where the config names none. An empty one turns the pages off."""
        web = self.settings.web
        token = read_secret(web.token, web.token_file)
        keys = sorted(web.model_fields_set & {"token", "token_file"})
        if keys and not token:
            problem = f"web.{keys[0]} is empty; give it a value, or take the key out"
            raise UserError(problem, self.place("web", keys[0]))
        if token and len(token) < SHORTEST_TOKEN:
            raise ShortTokenError(
                f"web.{keys[0]} is short enough to guess; use {SHORTEST_TOKEN} or more random "
                "characters (`openssl rand -hex 32`), or take the key out to have one made",
                self.place("web", keys[0]),
            )
        return token

    def refuse_short_token(self) -> None:
        """A token that is empty or cannot be read only turns the pages off."""
        try:
            self.web_token()
        except ShortTokenError:
            raise
        except UserError:
            return

    @property
    def store_address(self) -> str:
        self.require(("store",), ("store_file",))
        return read_secret(self.settings.store, self.settings.store_file) or DEFAULT_STORE

    def open_store(self) -> "Store":
        from driftwatch.store.database import Store

        try:
            return Store(self.store_address, self.root)
        except StoreError as error:
            raise StoreError(f"{error}; check `store` or DRIFTWATCH_STORE") from None


def load_project(path: Path) -> Project:
    # Symlinks stay unresolved: a ConfigMap's files change by a swap of the link.
    path = path.absolute()
    if not path.is_file():
        raise UserError(
            "there is no such config file; name one with --config, or make one with "
            "`driftwatch init`",
            Place(path),
        )
    as_typed = read_yaml(path)
    if not isinstance(as_typed, Table):
        raise UserError("the config must be a mapping with `watches:` in it", Place(path))
    written = with_environments(as_typed, path)
    overrides = Overrides().model_dump(exclude_none=True)
    unset: list[Unset] = []
    tree = expanded(written, unset)
    for key, value in overrides.items():
        tree[key] = value
        tree.pop(f"{key}_file", None)
    unset = [each for each in unset if str(each.location[0]).removesuffix("_file") not in overrides]
    try:
        settings = validate(Settings, _without_empty_sections(tree), Place(path))
    except UserError as error:
        faults = _explained(error.faults, unset, overrides, written, path)
        raise UserError(as_typed_faults(faults)) from None
    return Project(path, settings, written, tuple(unset), as_typed)


def _without_empty_sections(tree: Table) -> Table:
    """A heading whose lines are all commented out is the same as no heading."""
    watches = tree.get("watches")
    sections = (
        *("retention", "web", "checks", "versions", "bars", "drift", "budget"),
        *("candidates", "signals", "replies", "traffic", "environments"),
    )
    for owner in (tree, *(watches.values() if isinstance(watches, Table) else ())):
        for key in sections:
            if isinstance(owner, Table) and owner.get(key, ...) is None:
                del owner[key]
    return tree


def _explained(
    faults: Iterable[Fault], unset: list[Unset], overrides: Any, written: Table, path: Path
) -> list[Fault]:
    """Where a value is bad because of a variable, the variable is the fault to name."""
    by_key = {".".join(map(str, each.location)): each for each in unset}
    explained = []
    for fault in faults:
        key = fault.message.partition(" ")[0].rstrip(":")
        if key in by_key:
            fault = _unset_fault(by_key[key], Place(path, locate(written, by_key[key].location)))
        elif key in overrides:
            fault = Fault(f"DRIFTWATCH_{key.upper()}{fault.message.removeprefix(key)}")
        explained.append(fault)
    return _once_each(explained)


def _once_each(faults: Iterable[Fault]) -> list[Fault]:
    """Environments share most settings, so one mistake shows in each of them."""
    found: dict[tuple[str, object], Fault] = {}
    for fault in faults:
        plain = re.sub(r"^(watches\.[\w.-]+)@[\w-]+", r"\1", fault.message)
        found.setdefault((plain, fault.place), fault)
    return list(found.values())


def _unset_fault(unset: Unset, place: Place) -> Fault:
    key = ".".join(map(str, unset.location))
    return Fault(f"{key} needs the environment variable {unset.name}, which is not set", place)
