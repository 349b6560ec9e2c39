"""The check on how near a reply's meaning is to a reference."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, PrivateAttr, ValidationInfo, model_validator

from driftwatch.grading.checks.base import Better, CallingCheck, Finding, Text, UndecidedError, View
from driftwatch.grading.checks.number import Amount
from driftwatch.grading.embedder import Embedder
from driftwatch.grading.values import shown
from driftwatch.records.calls import CallError


def _cosine(number: float) -> float:
    if not -1 < number <= 1:
        raise ValueError("must be a cosine similarity, above -1 and at most 1, such as 0.8")
    return number


class Similarity(CallingCheck):
    """The reply's embedding is at least this near to the case's `reference`, or to `to`."""

    short = "min"
    min: Annotated[Amount, AfterValidator(_cosine)]
    to: Text | None = None
    _embedder: Embedder = PrivateAttr()

    @model_validator(mode="after")
    def _has_an_embedder(self, info: ValidationInfo) -> Self:
        embedder = info.context["project"].embedder  # type: ignore[index]
        if embedder is None:
            raise ValueError("needs `embeddings`, with a `model`, in the watch's config")
        self._embedder = embedder
        return self

    @property
    def better(self) -> Better:
        return "higher"

    @property
    def needs_reference(self) -> bool:
        return self.to is None

    def essence(self) -> Any:
        return [self.min, self.to, self._embedder.essence]

    async def call(self, view: View, negated: bool) -> Finding:
        reference = self.to or view.case.reference or ""
        answer = await view.work(lambda: view.answer.text)
        if not answer.strip():  # endpoints refuse an empty text
            return Finding(self.min <= 0, "is empty, so its similarity is 0", value=0.0)
        compared = await self._embedder.compare(answer, reference)
        view.calls.usage += compared.usage
        if isinstance(compared, CallError):
            view.calls.failed = True
            view.calls.fatal |= compared.fatal
            raise UndecidedError(f"the embeddings endpoint gave no vectors: {compared.message}")
        cosine = compared.cosine
        fact = f"has a similarity of {cosine:.3f} to {shown(reference)}; the limit is {self.min}"
        return Finding(cosine >= self.min, fact, value=cosine)
