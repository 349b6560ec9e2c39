"""What is allowed in a target's settings, but probably not what its author meant."""

from collections.abc import Collection, Iterator

from driftwatch.records.calls import Reply
from driftwatch.records.text import excerpt, some
from driftwatch.targets.chat import ChatSettings
from driftwatch.targets.http import HttpSettings
from driftwatch.targets.http_request import HEADER_MARKUP
from driftwatch.targets.kinds import TargetSettings
from driftwatch.targets.reply_paths import likely_text_path
from driftwatch.targets.values import json_or_text, table

_WHOLE_BODY = "the target has no `reply`, so checks read the service's whole response"
_IF_MEANT = "if that is meant, write `reply: {}`"


def target_warnings(settings: TargetSettings, answered_tools: Collection[str]) -> Iterator[str]:
    """`answered_tools` are those that cases give results for."""
    if grades_whole_body(settings):
        yield f"{_WHOLE_BODY}; `driftwatch validate --live` names the likely path; {_IF_MEANT}"
    if not isinstance(settings, ChatSettings):
        return
    defined = set()
    for tool in settings.tools:
        function = table(tool.get("function")) or tool
        defined.add(name := str(function.get("name")))
        if "returns" in tool or "returns" in function:
            yield (
                f"`returns` in the tool `{excerpt(name, 80)}` is sent to the provider as part of "
                "its definition; to answer a call, give the case `tool_results`"
            )
    if unknown := sorted(set(answered_tools) - defined):
        yield f"`tool_results` names tools that the target does not define: {some(unknown)}"
    for name, value in settings.headers.items():
        if HEADER_MARKUP.search(value.get_secret_value()):
            yield f"the header {name} is sent as typed; only an `http` target's are templates"


def grades_whole_body(settings: TargetSettings) -> bool:
    return isinstance(settings, HttpSettings) and "reply" not in settings.model_fields_set


def whole_body_warning(settings: TargetSettings, reply: Reply) -> str | None:
    """Where the answer is only one part of what was graded, the setting that picks it."""
    if not grades_whole_body(settings) or not (path := likely_text_path(json_or_text(reply.text))):
        return None
    quoted = excerpt(path, 200).replace("'", "''")
    return f"{_WHOLE_BODY}; for the answer alone, set `reply: {{text: '{quoted}'}}`; {_IF_MEANT}"
