"""Playing a case's turns and answering its tool calls, so that an attempt is still one `call`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any
from uuid import uuid4

from driftwatch.records.calls import (
    PROVIDER_STATE,
    CallError,
    Identity,
    Reply,
    Request,
    Script,
    Target,
    ToolCall,
    Usage,
)
from driftwatch.records.text import excerpt, plural
from driftwatch.targets.caller import Sender
from driftwatch.targets.values import as_text, table


class ConversationPlayer:
    """A Target that gives each attempt a session, and plays a request's script call by call."""

    def __init__(self, target: Target, sender: Sender) -> None:
        self._target = target
        self._sender = sender

    @property
    def requested(self) -> str | None:
        return self._target.requested

    @property
    def setup(self) -> Mapping[str, str]:
        return self._target.setup

    def preflight(self, request: Request) -> str | None:
        request = replace(request, session="preflight")
        problem = self._target.preflight(request)
        for number, given in enumerate(request.script.later_inputs if request.script else (), 2):
            if problem:
                break
            request = _next_turn(_with_reply(request, Reply("A reply.")), given)
            if problem := self._target.preflight(request):
                problem = f"turn {number}: {problem}"
        return problem

    async def call(self, request: Request) -> Reply | CallError:
        request = replace(request, session=str(uuid4()))
        if request.script:
            return await self._play(request)
        reply = await self._target.call(request)
        if isinstance(reply, Reply) and (reply.provider_state is not None or reply.session):
            return replace(reply, provider_state=None, session=None)
        return reply

    async def _play(self, request: Request) -> Reply | CallError:
        try:
            async with self._sender.conversation(request):
                return await _Conversation(self._target, request, self._sender.is_chat).play()
        except OSError as error:  # such as no room for a program's folder
            return CallError(f"the conversation could not be set up ({error})", usage=Usage())

    async def aclose(self) -> None:
        await self._target.aclose()


class _Conversation:
    """One attempt at a request that has a script."""

    def __init__(self, target: Target, request: Request, is_chat: bool) -> None:
        self._target = target
        self._request = request  # the next one to send
        self._script = request.script or Script()
        self._is_chat = is_chat
        self._spent = Usage()
        self._calls_to: Counter[str] = Counter()

    async def play(self) -> Reply | CallError:
        turns: list[Reply] = []
        for given in (*self._script.later_inputs, None):
            reply = await self._play_turn()
            if isinstance(reply, CallError):
                where = f"turn {len(turns) + 1}: " if self._script.later_inputs else ""
                return replace(reply, message=where + reply.message, usage=self._spent)
            if given is not None and not reply.unfinished:
                reply = replace(reply, unfinished=self._why_no_next_turn(reply))
            turns.append(replace(reply, provider_state=None))
            if given is None or reply.unfinished or reply.malformed:
                break
            self._request = _next_turn(_with_reply(self._request, reply), given)
        if not self._script.later_inputs:
            return turns[0]
        return replace(_combined(turns), turns=tuple(turns))

    async def _play_turn(self) -> Reply | CallError:
        """Call the target until it asks for no more tools."""
        rounds: list[Reply] = []
        while True:
            reply = await self._target.call(self._request)
            self._spent += reply.usage
            if isinstance(reply, CallError):
                return reply
            if reply.session:
                self._request = replace(self._request, session=reply.session)
            if not (reply.tool_calls and self._script.tool_results) or reply.malformed:
                return _turn_of([*rounds, reply])
            try:
                rounds.append(self._answered(reply, len(rounds)))
            except _CannotAnswerError as error:
                return _turn_of([*rounds, replace(reply, unfinished=str(error))])
            responses = (*self._request.responses, *_tool_messages(rounds[-1]))
            self._request = replace(self._request, responses=responses)

    def _answered(self, reply: Reply, rounds_so_far: int) -> Reply:
        """The reply with an id and a result on each of its calls."""
        if reply.cut_off:
            raise _CannotAnswerError("its tool calls were cut off")
        if rounds_so_far == self._script.max_tool_rounds:
            limit = plural(rounds_so_far, "round")
            raise _CannotAnswerError(f"it still called tools after {limit} (`max_tool_rounds`)")
        calls = []
        for call in reply.tool_calls:
            result = as_text(self._result_of(call))
            # Nine letters and digits, which is the only form that Mistral's models take.
            made_up = f"call{self._calls_to.total():05}"
            calls.append(replace(call, id=call.id or made_up, result=result))
        return replace(reply, tool_calls=tuple(calls))

    def _result_of(self, call: ToolCall) -> Any:
        results, called = self._script.tool_results or {}, f"it called `{excerpt(call.name, 80)}`"
        if call.name not in results:
            raise _CannotAnswerError(f"{called}, which has no result in `tool_results`")
        if self._is_chat and call.is_broken:
            raise _CannotAnswerError(f"{called} with arguments that are not JSON")
        self._calls_to[call.name] += 1
        given, count = results[call.name], self._calls_to[call.name]
        if not isinstance(given, list):
            return given
        if _is_keyed(given):
            for each in given:
                if _holds(call.arguments, each.get("arguments", call.arguments)):
                    return each["result"]
            shown = excerpt(_arguments_text(call), 120)
            raise _CannotAnswerError(
                f"{called} with {shown}, which has no result in `tool_results`"
            )
        if count > len(given):
            has = plural(len(given), "result")
            raise _CannotAnswerError(f"{called} {count} times, and `tool_results` lists {has}")
        return given[count - 1]

    def _why_no_next_turn(self, reply: Reply) -> str | None:
        """Providers refuse a history with an empty reply or an unanswered call in it.

        Sending it would turn the model's failure into an error, which is in no pass rate.
        """
        if not self._is_chat:
            return None
        if waiting := [call.name for call in reply.tool_calls if call.result is None]:
            return f"it called `{excerpt(waiting[0], 80)}`, and the case has no `tool_results`"
        return None if reply.text.strip() else "the reply is empty"


class _CannotAnswerError(Exception):
    """Why the tool calls of a reply get no results."""


def _is_keyed(results: list[Any]) -> bool:
    """Whether each is `{arguments, result}`. One with no `arguments` answers any call."""
    shapes = [set(table(each)) for each in results]
    keyed = {"arguments", "result"}
    return keyed in shapes and all(shape in (keyed, {"result"}) for shape in shapes)


def _holds(arguments: Any, wanted: Any) -> bool:
    """Arguments that are not asked about may be anything."""
    if isinstance(wanted, dict) and isinstance(arguments, dict):
        return all(key in arguments and _holds(arguments[key], wanted[key]) for key in wanted)
    return bool(arguments == wanted)


def _tool_messages(reply: Reply) -> list[dict[str, Any]]:
    asking: dict[str, Any] = {"role": "assistant", "content": reply.text or None}
    asking["tool_calls"] = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": _arguments_text(call)},
        }
        for call in reply.tool_calls
    ]
    if reply.provider_state is not None:
        asking[PROVIDER_STATE] = reply.provider_state
    answers = (
        {"role": "tool", "tool_call_id": c.id, "content": c.result} for c in reply.tool_calls
    )
    return [asking, *answers]


def _arguments_text(call: ToolCall) -> str:
    return as_text({} if call.arguments is None else call.arguments)


def _with_reply(request: Request, reply: Reply) -> Request:
    said: dict[str, Any] = {"role": "assistant", "content": reply.text}
    if reply.provider_state is not None:
        said[PROVIDER_STATE] = reply.provider_state
    return replace(request, responses=(*request.responses, said))


def _next_turn(finished: Request, given: Any) -> Request:
    return replace(finished, input=given, earlier=(*finished.earlier, finished), responses=())


def _turn_of(rounds: Sequence[Reply]) -> Reply:
    """The turn's last reply, with what was said and retrieved on the way to it."""
    steps = [
        step
        for reply in rounds[:-1]
        for step in (
            reply.trace,
            reply.text and f"says: {reply.text}",
            *(f"calls {c.name}: {_arguments_text(c)}\ngets: {c.result}" for c in reply.tool_calls),
        )
    ]
    return replace(
        _combined(rounds),
        provider_state=rounds[-1].provider_state,
        trace="\n".join(filter(None, [*steps, rounds[-1].trace])) or None,
        context=tuple(dict.fromkeys(passage for reply in rounds for passage in reply.context)),
    )


def _combined(replies: Sequence[Reply]) -> Reply:
    """The last reply, with the tool calls, usage, models and versions of all of them."""
    return replace(
        replies[-1],
        identity=reduce(Identity.merged, (reply.identity for reply in replies)),
        usage=sum((reply.usage for reply in replies), Usage()),
        tool_calls=tuple(call for reply in replies for call in reply.tool_calls),
        versions={k: v for reply in replies for k, v in (reply.versions or {}).items()} or None,
        read_since=max(reply.read_since for reply in replies),
        provider_state=None,
        session=None,
    )
