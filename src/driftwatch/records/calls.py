"""What goes to a target and what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, Protocol

# Text, chat messages or template variables, as plain JSON data. None beside a fixture.
Input = str | Sequence[Mapping[str, Any]] | Mapping[str, Any] | None

# The key of an assistant message that carries `Reply.provider_state` back to the provider.
PROVIDER_STATE = "provider_state"


@dataclass(frozen=True, slots=True)
class Fixture:
    """A file given to the target byte for byte."""

    name: str  # the file's own name, with no folder
    content: bytes
    kind: Literal["file", "diff"] = "file"


DEFAULT_TOOL_ROUNDS = 10


@dataclass(frozen=True, slots=True)
class Script:
    """What a conversation holds besides its first input."""

    later_inputs: tuple[Input, ...] = ()
    # By tool: the result of every call, or a list with the result of each call in order.
    tool_results: Mapping[str, Any] | None = None
    max_tool_rounds: int = DEFAULT_TOOL_ROUNDS  # how often tools are answered within one turn


@dataclass(frozen=True, slots=True)
class Request:
    input: Input
    fixture: Fixture | None = None
    route: str | None = None
    # The JSON Schema that a judge's reply should follow, for providers that can enforce one.
    reply_schema: Mapping[str, Any] | None = None
    variables: Mapping[str, Any] | None = None  # template variables that all turns share
    script: Script | None = None  # None where the first reply is the last
    # These say which attempt this is, not what is asked.
    case_id: str = field(default="", compare=False)
    attempt: int = field(default=1, compare=False)
    session: str = field(default="", compare=False)
    # These two are filled in while a script is played.
    earlier: tuple["Request", ...] = ()  # the turns before this one
    responses: tuple[Mapping[str, Any], ...] = ()  # assistant and tool messages after `input`


class Provenance(StrEnum):
    """How the served model is known."""

    REPORTED = "reported"
    ECHOED = "echoed"  # the API only repeats the request
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Identity:
    requested: str | None = None
    served: tuple[str, ...] = ()  # sorted; an agent or a whole run can have several
    fingerprints: tuple[str, ...] = ()
    provenance: Provenance = Provenance.UNKNOWN

    def merged(self, other: "Identity") -> "Identity":
        """Every model seen in either, known as well as the better known of the two."""
        if other == self:
            return self
        order = list(Provenance)
        return Identity(
            self.requested or other.requested,
            tuple(sorted({*self.served, *other.served})),
            tuple(sorted({*self.fingerprints, *other.fingerprints})),
            min(self.provenance, other.provenance, key=order.index),
        )

    @property
    def name(self) -> str:
        return ", ".join(self.served) or self.requested or "unknown"


@dataclass(frozen=True, slots=True)
class Usage:
    """What calls took. None is unknown, which is not 0."""

    calls: int = 0  # requests sent, retries included
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    seconds: float = 0.0  # of the requests that were answered; waits between retries left out

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            _sum_known(self.input_tokens, other.input_tokens),
            _sum_known(self.output_tokens, other.output_tokens),
            _sum_known(self.cost_usd, other.cost_usd),
            self.seconds + other.seconds,
        )


def _sum_known(first: Any, second: Any) -> Any:
    return second if first is None else first if second is None else first + second


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: Any = None  # JSON data, or the raw text where that was not JSON
    # What the call's result must name. It differs on each attempt, and not every API gives one.
    id: str | None = field(default=None, compare=False)
    result: str | None = field(default=None, compare=False)  # from the case's `tool_results`
    takes_text: bool = field(default=False, compare=False)  # the tool's input is not JSON

    @property
    def is_broken(self) -> bool:
        """Whether no program could run it: its arguments should be a JSON object, and are not."""
        return isinstance(self.arguments, str) and not self.takes_text


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    identity: Identity = Identity()
    usage: Usage = Usage(calls=1)
    tool_calls: tuple[ToolCall, ...] = ()
    diff: str | None = None  # what an agent changed in its folder
    trace: str | None = None  # the steps that led to the answer
    context: tuple[str, ...] = ()  # retrieved passages
    sources: tuple[str, ...] = ()  # cited sources
    versions: Mapping[str, str] | None = None  # labels that the service reports of itself
    body: Any = None  # an HTTP service's whole JSON reply, where `text` is only a part of it
    cut_off: bool = False  # stopped at the token limit
    malformed: str | None = None  # how it broke the protocol, such as a missing verdict file
    blocked: bool = False  # the provider's safety filter withheld the reply, or the rest of it
    refused: bool = False  # the provider marks the text as the model's refusal
    first_token_seconds: float | None = None  # known only for a streamed reply
    # For each of the first few tokens: the likeliest tokens there, with their log probabilities.
    logprobs: tuple[Mapping[str, float], ...] = ()
    # JSON data that the provider needs back with the tool results, such as signed thinking.
    provider_state: Any = None
    session: str | None = None  # the target's own id for the conversation, for the next call
    unfinished: str | None = None  # why the conversation could not go on after this reply
    hint: str | None = None  # a setting that may have misread it, to name if it fails
    read_since: int = 1  # the first grading revision that reads the provider's response this way
    # What names this one response, such as its id and time. Only the target itself reads it.
    stamp: tuple[str, Any] | None = field(default=None, compare=False)
    # In a conversation, the reply to each turn that was played. The other fields are then those
    # of the last turn, except that `tool_calls`, `usage` and `identity` cover all turns.
    turns: "tuple[Reply, ...]" = ()  # quoted whole, or the codec cannot resolve it

    @property
    def cited(self) -> tuple[str, ...]:
        """The sources of every turn."""
        return tuple(dict.fromkeys(s for turn in self.turns or (self,) for s in turn.sources))

    @property
    def passages(self) -> tuple[str, ...]:
        """The context of every turn."""
        return tuple(dict.fromkeys(p for turn in self.turns or (self,) for p in turn.context))

    @property
    def documents(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.cited, *self.passages)))

    def of_turn(self, number: int | None) -> "Reply":
        """The reply to that turn, counting from 1. With no such turn, this reply."""
        return self.turns[number - 1] if number and number <= len(self.turns) else self


@dataclass(frozen=True, slots=True)
class CallError:
    """A call that gave no reply. The message holds no secret, but may quote the input."""

    message: str
    fatal: bool = False  # every further call would fail too: a refused key, an unknown model
    usage: Usage = Usage(calls=1)
    replayed: bool = False  # a cache answered in the model's place


class Target(Protocol):
    """A system that answers requests. A judge is one too."""

    @property
    def requested(self) -> str | None:
        """The model asked for, where there is one."""

    @property
    def setup(self) -> Mapping[str, str]:
        """A digest of each setting that shapes replies, by name: `prompt`, `params` and so on.

        It leaves out the model's name, addresses, secrets, timeouts and this machine's paths.
        """

    def preflight(self, request: Request) -> str | None:
        """Why the request could not be sent, found with no call; None if it could."""

    async def call(self, request: Request) -> Reply | CallError:
        """One real call, or all the calls of the request's script. A failure is a value."""

    async def aclose(self) -> None:
        """Release connections. The target opens new ones if it is called again."""
