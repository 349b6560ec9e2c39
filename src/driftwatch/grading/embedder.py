"""The embedder: a target that turns texts into vectors, for the `similarity` check."""

import math
from dataclasses import dataclass
from typing import Any

from driftwatch.records.calls import CallError, Request, Target, Usage


@dataclass(frozen=True, slots=True)
class Comparison:
    cosine: float
    usage: Usage


@dataclass(frozen=True, slots=True)
class Embedder:
    """Its target takes `{"texts": [...]}`, and gives one vector for each as the reply's body."""

    target: Target

    @property
    def essence(self) -> Any:
        """What decides its vectors, for the digest of a case."""
        return [self.target.requested, dict(self.target.setup)]

    async def compare(self, first: str, second: str) -> Comparison | CallError:
        # Both in every call: a vector kept from an earlier one could be another model's.
        reply = await self.target.call(Request({"texts": [first, second]}))
        if isinstance(reply, CallError):
            return reply
        one, other = (_unit(vector) for vector in reply.body)
        cosine = math.fsum(a * b for a, b in zip(one, other, strict=True))
        return Comparison(round(cosine, 6), reply.usage)  # rounded, so equal texts give exactly 1


def _unit(vector: list[float]) -> list[float]:
    length = math.hypot(*vector)
    return [component / length for component in vector]
