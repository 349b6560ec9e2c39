"""The checks that a case states in fields of its own."""

from typing import Any

from driftwatch.grading.checks.base import Check, Finding, View
from driftwatch.grading.reasoning import marks_in
from driftwatch.grading.subject import subject_of
from driftwatch.grading.typography import is_about_typography, plain
from driftwatch.grading.values import differences, plain_data, shown

MOST_DIFFERENCES = 3


class HasFields(Check):
    """`expected`, where it is a mapping."""

    value: Any

    def examine(self, view: View) -> Finding:
        # The fields can be in a service's body, or in the model's text that the body carries.
        documents = [*view.written, *view.documents]
        holders = [d for d in documents if isinstance(d, dict) and d.keys() & self.value.keys()]
        document = holders[0] if holders else view.documents[0]
        wrong = list(differences(plain_data(self.value), plain_data(document)))
        fact = "; ".join(wrong[:MOST_DIFFERENCES])
        if len(wrong) > MOST_DIFFERENCES:
            fact += f"; and {len(wrong) - MOST_DIFFERENCES} more"
        return Finding(not wrong, fact, malformed=not isinstance(document, dict))


class Mentions(Check):
    """A statement of `must_mention` or `unacceptable`, where no judge can read its meaning."""

    value: Any

    def apply(self, view: View, negated: bool) -> Finding:
        subject = subject_of(view.case, view.reply)
        is_whole = negated or marks_in(self.value) or (view.answer is view and not view.case.turns)
        output = subject.output if is_whole else subject.answer
        said = "\n".join(filter(None, (output, subject.actions, subject.trace)))
        spelled = str if is_about_typography(self.value) else plain
        holds = _words(view.folded(spelled(self.value))) in _words(view.folded(spelled(said)))
        verb = "says" if holds else "does not say"
        return Finding(holds, f"{verb} {shown(self.value)} (matched as text: no judge is set)")


def _words(text: str) -> str:
    return " ".join(text.split())
