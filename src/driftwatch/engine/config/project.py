"""A config file, read and checked, and the parts that all its watches share."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from driftwatch.documents.fields import read_secret
from driftwatch.documents.tree import Table, locate
from driftwatch.documents.validation import did_you_mean, validate
from driftwatch.documents.yaml import read_yaml
from driftwatch.engine.config.settings import DEFAULT_STORE, Settings
from driftwatch.engine.config.traffic import SHORTEST_TOKEN
from driftwatch.engine.config.variables import Location, Overrides, Unset, expanded
from driftwatch.notify.routing import Routing
from driftwatch.records.faults import Fault, Place, StoreError, UserError
from driftwatch.records.text import some

if TYPE_CHECKING:
    from driftwatch.store.database import Store

_TELLING = ("slack", "alertmanager", "webhook", "public_url")


class ShortTokenError(UserError):
    """Guesses are not limited, so a token must be too long to guess."""


@dataclass(frozen=True)
class Project:
    path: Path
    settings: Settings
    written: Table  # the file as typed, with no variable filled in
    unset: tuple[Unset, ...]

    @property
    def root(self) -> Path:
        return self.path.parent

    def place(self, *location: str | int) -> Place:
        return Place(self.path, locate(self.written, location))

    def watch_name(self, asked: str | None) -> str:
        """The watch that a command is about. It need not be named when there is only one."""
        names = list(self.settings.watches)
        if asked is None and len(names) > 1:
            raise UserError(f"choose a watch with --watch: {some(names, 20)}", Place(self.path))
        if asked is not None and asked not in names:
            hint = did_you_mean(asked, names) or f"; there is {some(names, 20)}"
            raise UserError(f"no watch is named `{asked}`{hint}", Place(self.path))
        return asked or names[0]

    def command(self, words: str, watch: str) -> str:
        """A command about the watch, ready to paste."""
        return f"driftwatch {words}" + (
            f" --watch {watch}" if len(self.settings.watches) > 1 else ""
        )

    def watch_names(self, asked: str | None) -> list[str]:
        """The named watch, or all of them."""
        return [self.watch_name(asked)] if asked else list(self.settings.watches)

    def baseline_path(self, watch: str) -> Path:
        return self.settings.watches[watch].baseline or self.root / "baselines" / f"{watch}.json"

    def labels_path(self, watch: str) -> Path:
        judge = self.settings.watches[watch].judge
        return (judge and judge.labels) or self.root / "labels" / f"{watch}.jsonl"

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
        return [
            _unset_fault(each, self.place(*each.location))
            for each in self.unset
            if any(each.location[: len(part)] == part for part in wanted)
        ]

    def routing(self) -> Routing:
        settings = self.settings
        own = {name: watch.slack for name, watch in settings.watches.items()}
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
    written = read_yaml(path)
    if not isinstance(written, Table):
        raise UserError("the config must be a mapping with `watches:` in it", Place(path))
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
        raise UserError(_explained(error.faults, unset, overrides, written, path)) from None
    return Project(path, settings, written, tuple(unset))


def _without_empty_sections(tree: Table) -> Table:
    """A heading whose lines are all commented out is the same as no heading."""
    watches = tree.get("watches")
    sections = (
        *("retention", "web", "checks", "versions", "bars", "drift", "budget"),
        *("candidates", "signals", "replies", "traffic"),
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
    return explained


def _unset_fault(unset: Unset, place: Place) -> Fault:
    key = ".".join(map(str, unset.location))
    return Fault(f"{key} needs the environment variable {unset.name}, which is not set", place)
