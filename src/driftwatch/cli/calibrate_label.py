"""`calibrate label` at a terminal."""

from pathlib import Path
from typing import TextIO

import typer

from driftwatch.cli.output import say, say_quoted
from driftwatch.engine.context import Context
from driftwatch.monitors.judge import labelling
from driftwatch.monitors.judge.labelling import Prompt
from driftwatch.records.text import plural
from driftwatch.suites.labels import Label, Labels

_ANSWERS = ("pass", "fail", "skip", "back", "quit")
_HOW = "[p]ass, [f]ail, [s]kip, [b]ack or [q]uit; a note may follow"


def ask_for_labels(
    context: Context, labeller: str, settle: bool, output: Path | None, answers: TextIO
) -> None:
    watch = context.watch
    with context.store.read() as session:
        labels = labelling.load(session, watch, output)
    if settle:
        prompts = [
            p for pair in labels.disputed if (p := labelling.prompt_for(watch, labels, *pair))
        ]
    else:
        prompts = labelling.unlabelled(watch, labels, labeller)
    if not prompts:
        more = f"Nothing is left for {labeller} to label. For more: driftwatch calibrate sample"
        say("There is no dispute to settle." if settle else more)
        return
    done: dict[int, Label] = {}
    place, shown = 0, None
    while place < len(prompts):
        prompt = prompts[place]
        say(f"\n{place + 1} of {len(prompts)}: {prompt.item} ({prompt.category})", bold=True)
        _show(prompt, labels if settle else None, again=prompt.item == shown)
        shown = prompt.item
        if earlier := done.get(place):
            say(f"  You said: {'pass' if earlier.passed else 'fail'}  {earlier.note}".rstrip())
        answer, note = _answer(answers)
        note = note or (earlier.note if earlier else "")
        if answer == "quit":
            break
        if answer in ("pass", "fail"):
            passed, now = answer == "pass", context.clock()
            new = labelling.label_of(prompt, passed, labeller, now, note, settle)
            with context.store.read() as session:
                labelling.save(session, watch, new, output)
            done[place] = new.labels[0]
        place = max(place - 1, 0) if answer == "back" else place + 1
    left = len(prompts) - len(done)
    step = f"{left:,} left: run it again to go on" if left else "Next: driftwatch calibrate report"
    say(f"\nSaved {plural(len(done), 'label')} as {labeller}. {step}")


def _show(prompt: Prompt, disputed: Labels | None, again: bool) -> None:
    for name, text in () if again else parts_of(prompt).items():
        say(f"  {name}", "cyan")
        say_quoted(text or "(empty)", "  ")
    say(f"  {prompt.criterion}", "yellow")
    say_quoted(question_of(prompt), "  ")
    for each in disputed.opinions[prompt.item, prompt.criterion] if disputed else ():
        say(f"  {each.labeller}: {'pass' if each.passed else 'fail'}  {each.note}".rstrip())


def _answer(answers: TextIO) -> tuple[str, str]:
    while True:
        typer.echo(f"{_HOW}: ", nl=False)
        if not (line := answers.readline()):
            return "quit", ""
        word, _, note = line.strip().partition(" ")
        for answer in _ANSWERS:
            if word.lower() in (answer, answer[0]):
                return answer, note


def parts_of(prompt: Prompt) -> dict[str, str]:
    """What the judge is shown, in its order."""
    subject = prompt.subject
    parts = {
        "input": subject.input,
        "context": "\n\n".join(subject.context) or None,
        "reference": subject.reference,
        "trace": subject.trace,
        "actions": subject.actions,
        "output": subject.output,
    }
    return {name: text for name, text in parts.items() if text is not None}


def question_of(prompt: Prompt) -> str:
    lines = []
    for each in prompt.questions:
        lines.append(each.question)
        lines += [f"  {score}: {text}" for score, text in sorted((each.scale or {}).items())]
        lines += [f"  Pass from {each.pass_mark} up."] if each.scale else []
        for example in each.examples:
            why = f" ({example.why})" if example.why else ""
            lines.append(f"  An example of a {example.verdict}: {example.output}{why}")
    if len(prompt.questions) > 1:
        lines.append("Pass only if all of these hold.")
    elif not prompt.questions[0].scale:
        lines.append("Yes is a pass.")
    return "\n".join(lines)
