"""The variables that a target's templates are filled from."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from driftwatch.records.calls import PROVIDER_STATE, Fixture, Request
from driftwatch.targets.failures import SendError
from driftwatch.targets.values import as_text


def variables_of(request: Request, names: Collection[str]) -> dict[str, Any]:
    """What templates that use these names are filled from.

    A fixture that they do not name joins the first `input`, so that it is never left out unseen.
    """
    variables = _case_variables(request, names)
    if "messages" in names and "input" in variables:
        variables.setdefault("messages", messages_of(request, names))
    # A variable of the case's own wins over one of these with the same name.
    return {k: v for k, v in attempt_variables(request).items() if k in names} | variables


def attempt_variables(request: Request) -> dict[str, Any]:
    """What says which attempt a call belongs to, and how far that has got."""
    return {
        "session": request.session,
        "attempt": request.attempt,
        "case_id": request.case_id,
        "turn": len(request.earlier) + 1,
        "tool_results": _newest_tool_results(request),
    }


def messages_of(request: Request, names: Collection[str] = ("input",)) -> list[dict[str, Any]]:
    """The whole conversation so far, as chat-completions messages."""
    messages: list[Mapping[str, Any]] = []
    for turn in (*request.earlier, request):
        said = _case_variables(turn, names).get("input", "")
        messages += said if is_conversation(said) else [{"role": "user", "content": as_text(said)}]
        messages += turn.responses
    return [{k: v for k, v in message.items() if k != PROVIDER_STATE} for message in messages]


def missing_history(request: Request, names: Collection[str]) -> str | None:
    """The variable that must be used too, if a target that uses `names` is to follow the script."""
    if request.script is None or "messages" in names:
        return None
    if "session" not in names:
        return "session"
    return "tool_results" if request.script.tool_results and "tool_results" not in names else None


def without_fixture(request: Request) -> Request:
    """For a target that is given the file in another way than as text."""
    earlier = tuple(replace(turn, fixture=None) for turn in request.earlier)
    return replace(request, fixture=None, earlier=earlier)


def is_conversation(value: Any) -> bool:
    return (
        isinstance(value, list | tuple)
        and bool(value)
        and all(isinstance(turn, Mapping) and "role" in turn for turn in value)
    )


def _case_variables(request: Request, names: Collection[str]) -> dict[str, Any]:
    given = request.input
    variables = dict(request.variables or {})
    if given is not None:
        variables["input"] = given
    if isinstance(given, Mapping):
        variables.update(given)
    if request.route is not None:
        variables["route"] = request.route
    if request.fixture:
        text = _fixture_text(request.fixture)
        variables.update(fixture=text, fixture_name=request.fixture.name)
        if not request.earlier and (given is None or "fixture" not in names):
            variables["input"] = _followed_by(variables.get("input"), text)
        if not any(name in names for name in ("input", "messages", "fixture")):
            raise SendError("the case has a fixture; add {{ fixture }} to the target's template")
    return variables


def _newest_tool_results(request: Request) -> list[dict[str, Any]]:
    """The answers to the calls in the target's last reply, for a target that keeps the rest."""
    asked = [message["tool_calls"] for message in request.responses if "tool_calls" in message]
    if not asked:
        return []
    answers = request.responses[-len(asked[-1]) :]
    return [
        {"id": call["id"], "name": call["function"]["name"], "result": answer["content"]}
        for call, answer in zip(asked[-1], answers, strict=True)
    ]


def _fixture_text(fixture: Fixture) -> str:
    try:
        return fixture.content.decode()
    except UnicodeDecodeError:
        message = "this target takes text, and the fixture is not UTF-8; save it as UTF-8"
        raise SendError(message, fixture.name) from None


def _followed_by(given: Any, text: str) -> Any:
    if is_conversation(given):
        return [*given, {"role": "user", "content": text}]
    return text if given in (None, "") else f"{as_text(given)}\n\n{text}"
