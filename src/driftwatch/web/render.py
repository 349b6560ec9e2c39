"""Templates to HTML. A page carries its own style, so it is one request, or one file."""

import base64
import hashlib
import json
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

from driftwatch.app.commands.incidents import mark_of
from driftwatch.app.reports.incidents import handling_of
from driftwatch.app.reports.search import CaseFilter, Result
from driftwatch.records import word_changes
from driftwatch.records.names import environment_of
from driftwatch.records.text import excerpt, moment, opening, percent, plural, printable, span

if TYPE_CHECKING:
    from jinja2 import Environment

_HERE = Path(__file__).parent
_END = 320  # characters, in view at each end of a folded text
_END_LINES = 8
_LONGEST_TEXT = 50_000
_SCRIPTS = ("forms.js", "live.js", "review.js")


def render(template: str, **values: Any) -> str:
    """`root` leads from the page back to the overview; with None, the page has no links."""
    return _environment().get_template(f"{template}.html").render(values)


@cache
def content_policy() -> str:
    """Only our own style and scripts may apply, and a page may fetch only from its own site."""
    scripts = " ".join(map(_hash_of, _SCRIPTS))
    return (
        f"default-src 'none'; style-src {_hash_of('style.css')}; script-src {scripts}; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'self'"
    )


def _hash_of(name: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(_static(name).encode()).digest()).decode()}'"


@cache
def _static(name: str) -> str:
    return (_HERE / "static" / name).read_text("utf-8")


@cache
def _environment() -> "Environment":
    # Imported here, since a daemon that no one browses should not hold it.
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from markupsafe import Markup

    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    )
    environment.globals.update(
        static=lambda name: Markup(_static(name)),
        content_policy=content_policy,
        case_path=case_path,
        plural=plural,
        pieces=word_changes.pieces,
        mark_of=mark_of,
        environment_of=environment_of,
        scripts=_SCRIPTS,
        handling_of=handling_of,
        case_results=list(Result),
    )
    environment.filters.update(
        percent=percent,
        moment=moment,
        span=span,
        excerpt=excerpt,
        relative=_relative,
        brief=lambda at: f"{at.astimezone(UTC):%b %d %H:%M}",
        number=lambda count: f"{count:,}",
        points=lambda ratio: f"{ratio * 100:.1f}".replace("-", "−"),
        opening=opening,
        as_text=_as_text,
        folded=_folded,
        as_query=_as_query,
    )
    return environment


def case_path(run_id: str, case_id: str) -> str:
    """The id goes in the query: in a path, a browser would act on its slashes and dots."""
    return f"runs/{run_id}/case?id={quote(case_id, safe='', errors='replace')}"


def _as_query(wanted: CaseFilter) -> str:
    """Ready for another parameter to follow."""
    fields = {"q": wanted.text, "category": wanted.category, "result": wanted.result}
    query = urlencode({name: value for name, value in fields.items() if value}, errors="replace")
    return f"{query}&" if query else ""


def _relative(at: datetime, now: datetime) -> str:
    return f"in {span(at - now)}" if at > now else f"{span(now - at)} ago"


def _as_text(data: Any) -> str:
    return data if isinstance(data, str) else json.dumps(data, indent=2, ensure_ascii=False)


def _folded(text: str) -> tuple[str, str, str]:
    """A long text's start, middle and end. Both ends stay in view: answers come last."""
    if len(text) <= 3 * _END and text.count("\n") <= 3 * _END_LINES:
        return text, "", ""
    start = "".join(text[:_END].splitlines(keepends=True)[:_END_LINES])
    end = "".join(text[-_END:].splitlines(keepends=True)[-_END_LINES:])
    # Part at the end of a line, or else of a word.
    start = start[: start.rfind("\n") + 1 or start.rfind(" ") + 1 or None]
    end = end[end.rstrip().find("\n") + 1 or end.find(" ") + 1 :]
    middle = text[len(start) : len(text) - len(end)]
    if (over := len(middle) - _LONGEST_TEXT) > 0:
        note = f"[{plural(over, 'character')} left out; `driftwatch show` prints them all]"
        middle = f"{middle[:_LONGEST_TEXT]}\n{note}"
    return start, middle, end
