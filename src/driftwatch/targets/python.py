"""The `python` kind: the user's own function."""

import inspect
import os
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from pydantic_core import to_jsonable_python

from driftwatch.documents.fields import Label
from driftwatch.documents.functions import call_function, function_file, load_function
from driftwatch.documents.worker import is_small
from driftwatch.records.calls import Reply, Request
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import UserError
from driftwatch.targets.caller import Sender
from driftwatch.targets.failures import MAX_REPLY_BYTES, SendError, too_large
from driftwatch.targets.reply_paths import ReplyPaths
from driftwatch.targets.secrecy import secrets_in_data, without_secrets
from driftwatch.targets.settings import CommonSettings, JsonObject, Retries
from driftwatch.targets.values import as_text
from driftwatch.targets.variables import (
    attempt_variables,
    messages_of,
    missing_history,
    variables_of,
    without_fixture,
)

_OFFERED = {"route", "fixture", "fixture_name", "reply_schema"}
# A function may have an optional parameter of such a name for its own use, such as a database
# session. So an optional one is passed only in a conversation.
_OF_CONVERSATIONS = {
    "session",
    "attempt",
    "case_id",
    "turn",
    "tool_results",
    "messages",
    "variables",
}


class PythonSettings(CommonSettings):
    kind: Literal["python"]
    function: str
    params: JsonObject = Field(default_factory=dict, repr=False)
    model: Label | None = None
    reply: ReplyPaths = Field(default_factory=ReplyPaths)
    retries: Retries = 0

    def files(self, root: Path) -> tuple[Path, ...]:
        return (file,) if (file := function_file(self.function, root)) else ()


class PythonSender(Sender):
    def __init__(self, settings: PythonSettings, root: Path) -> None:
        self._settings = settings
        self._function = load_function(settings.function, root)
        signature = inspect.signature(self._function)
        unset = set(list(signature.parameters)[1:]) - settings.params.keys()
        self._wanted = unset & (_OFFERED | _OF_CONVERSATIONS)
        self._required = {
            name
            for name in self._wanted
            if signature.parameters[name].default is inspect.Parameter.empty
        }
        try:
            signature.bind("", **dict.fromkeys(self._wanted), **settings.params)
        except TypeError as error:
            message = "must take the input as its first argument, and `params` by name"
            raise UserError(f"`{settings.function}` {message}: {error}") from None
        self.requested = settings.model
        self.setup = {
            "function": digest_of(Path(settings.function).name),
            "params": digest_of(without_secrets(settings.params)),
            "reply": settings.reply.digest,
        }
        self.secrets = {*secrets_in_data(settings.params), *secrets_in_data(dict(os.environ))}

    def prepare(self, request: Request) -> tuple[Any, dict[str, Any]]:
        if request.route is not None and "route" not in self._wanted:
            raise SendError("the case has a `route`; give the function a parameter of that name")
        self._settings.reply.require_tool_calls(request)
        if request.variables and "variables" not in self._wanted:
            raise SendError("the case's turns share variables; give the function `variables`")
        fixture, given = request.fixture, request.input
        as_said = without_fixture(request) if "fixture" in self._wanted else request
        if missing_history(request, self._wanted):
            given = messages_of(as_said)
        elif as_said.fixture:
            given = variables_of(request, {"input"})["input"]
        offered: dict[str, Any] = {
            "route": request.route,
            "fixture": fixture.content if fixture else None,
            "fixture_name": fixture.name if fixture else None,
            "reply_schema": request.reply_schema,
        }
        offered["variables"] = request.variables
        passed = self._wanted if request.script else self._required
        offered |= {k: v for k, v in attempt_variables(request).items() if k in passed}
        if "messages" in passed:
            offered["messages"] = messages_of(as_said)
        named = {
            name: offered.get(name)
            for name in self._wanted
            if offered.get(name) is not None or name in self._required
        }
        # Copies, or a function that appends to its messages would change the next attempt.
        return deepcopy((given, named | self._settings.params))

    async def send(self, request: Request) -> Reply:
        given, named = self.prepare(request)
        function = partial(self._function, **named)
        try:
            # The caller's deadline comes first, so a TimeoutError here is the function's own.
            result = await call_function(function, given, timeout=self._settings.timeout + 1)
        except Exception as error:
            message = f"the function raised {type(error).__name__}"
            raise SendError(message, str(error), retry=True) from None
        if result is None:
            return Reply("", malformed="the function returned nothing")
        paths = self._settings.reply
        quick = paths.are_linear and is_small(result)
        return await self.worker.run(
            lambda: paths.read(_as_output(result), self.requested), quick=quick
        )


def _as_output(result: Any) -> str:
    try:
        if inspect.isgenerator(result):  # reading it would run the user's code on our event loop
            raise ValueError
        output = result if isinstance(result, str) else as_text(to_jsonable_python(result))
    except ValueError:
        problem = "the function must return text or JSON data"
        raise SendError(problem, type(result).__name__) from None
    if len(output) > MAX_REPLY_BYTES:
        raise too_large()
    return output
