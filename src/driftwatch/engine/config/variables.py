"""`${NAME}` in the config, and the variables that override it."""

import os
import re
from dataclasses import dataclass
from typing import Any

from pydantic_settings import BaseSettings, SettingsConfigDict

from driftwatch.documents.tree import Items, Table

Location = tuple[str | int, ...]

_VARIABLE = re.compile(r"\$\$\{|\$\{([A-Za-z_][A-Za-z0-9_]*)(?::-([^}]*))?\}")


class Overrides(BaseSettings):
    """Only these: Kubernetes sets DRIFTWATCH_PORT and others for a service of that name."""

    model_config = SettingsConfigDict(env_prefix="DRIFTWATCH_", env_ignore_empty=True)

    store: str | None = None
    listen: str | None = None
    log_level: str | None = None


@dataclass(frozen=True, slots=True)
class Unset:
    name: str
    location: Location


def expanded(tree: Any, unset: list[Unset], location: Location = ()) -> Any:
    """A copy with the variables filled in. One that is unset or empty stays, and is listed.

    Values are filled after parsing, so no secret can change the shape of the config.
    """
    if isinstance(tree, Table):
        table = Table(tree.line)
        table.lines = tree.lines
        table.update({key: expanded(tree[key], unset, (*location, key)) for key in tree})
        return table
    if isinstance(tree, Items):
        items = Items(tree.line)
        items.lines = tree.lines
        items.extend(expanded(item, unset, (*location, at)) for at, item in enumerate(tree))
        return items
    if not isinstance(tree, str) or "${" not in tree:
        return tree

    def fill(found: re.Match[str]) -> str:
        if not found[1]:
            return "${"
        value: str | None = os.environ.get(found[1]) or found[2]
        if value is None:
            unset.append(Unset(found[1], location))
        return found[0] if value is None else value

    return _VARIABLE.sub(fill, tree)
