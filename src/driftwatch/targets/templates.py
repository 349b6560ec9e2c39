"""Templates from the config, filled once with a case's input, which stays data."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from driftwatch.documents.files import read_text
from driftwatch.records.faults import Place, UserError
from driftwatch.targets.failures import SendError
from driftwatch.targets.values import as_text

if TYPE_CHECKING:
    import jinja2

_LONE_EXPRESSION = re.compile(r"\{\{(?!-)((?:(?!\}\}|\{\{).)+)(?<!-)\}\}", re.S)
_MARKUP = re.compile(r"\{[{%#]")


class Encoded(str):
    """Text that is already fit for an address."""


def file_named(setting: str | None, root: Path) -> Path | None:
    """The path in a setting such as `file:prompts/system.md`."""
    if setting is None or not setting.startswith("file:") or "\n" in setting.strip():
        return None
    return root / Path(setting.removeprefix("file:").removeprefix("//").strip()).expanduser()


def files_named(root: Path, *settings: str | None) -> tuple[Path, ...]:
    return tuple(file for setting in settings if (file := file_named(setting, root)))


class Template:
    """Sandboxed Jinja. It is imported only for a source that holds markup."""

    def __init__(
        self,
        source: str,
        key: str,
        file: Path | None = None,
        spell: Callable[[Any], str] = as_text,
    ) -> None:
        self.source = source.replace("\r\n", "\n")
        self.names: frozenset[str] = frozenset()
        self._key = key
        self._spell = spell
        self._text: Callable[..., str] | None = None
        self._value: Callable[..., Any] | None = None
        if _MARKUP.search(source):
            self._compile(file)

    @classmethod
    def of_setting(cls, setting: str, key: str, root: Path) -> "Template":
        file = file_named(setting, root)
        if file is None or "${" in setting:
            return cls(setting, key)
        return cls(read_text(file), key, file)

    def text(self, variables: Mapping[str, Any]) -> str:
        return self._run(self._text, variables) if self._text else self.source

    def value(self, variables: Mapping[str, Any]) -> Any:
        """As `text`, but a lone `{{ ... }}` keeps its type: a list stays a list."""
        return self._run(self._value, variables) if self._value else self.text(variables)

    def _compile(self, file: Path | None) -> None:
        from jinja2 import TemplateSyntaxError, meta

        environment = _environment(self._spell)
        try:
            self.names = frozenset(meta.find_undeclared_variables(environment.parse(self.source)))
            self._text = environment.from_string(self.source).render
            if lone := _LONE_EXPRESSION.fullmatch(self.source):
                value = environment.compile_expression(lone[1], undefined_to_none=False)
                self._value = lambda variables: _defined(value(variables))
        except TemplateSyntaxError as error:
            raise UserError(
                f"`{self._key}` is not a valid template: {error.message}; "
                "put braces that are meant as text between {% raw %} and {% endraw %}",
                Place(file, error.lineno) if file else None,
            ) from None

    def _run(self, fill: Callable[..., Any], variables: Mapping[str, Any]) -> Any:
        try:
            return fill(variables)
        except Exception as error:  # a template is a small program, and can raise anything
            raise SendError(
                f"the target's `{self._key}` cannot be filled from this case",
                f"{error}; the case gives: {', '.join(sorted(variables)) or 'nothing'}",
            ) from None


def _defined(value: Any) -> Any:
    from jinja2 import Undefined

    return str(value) if isinstance(value, Undefined) else value  # str() raises, with the name


@cache
def _environment(spell: Callable[[Any], str]) -> "jinja2.Environment":
    from jinja2 import StrictUndefined, pass_context
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    environment = ImmutableSandboxedEnvironment(
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        finalize=pass_context(lambda _, value: spell(_defined(value))),
    )
    urlencode = environment.filters["urlencode"]
    environment.filters["urlencode"] = lambda value: Encoded(urlencode(value))
    return environment
