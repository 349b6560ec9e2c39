"""Blind labelling, for the terminal and the browser alike.

A watch's labels are its labels file together with those held in the store. The daemon never writes
to its config folder, which may be read-only, or be replaced at the next deploy. So what is sampled
or labelled in the browser goes to `hold`. It counts at once, in the daemon and in commands that
share its store, and `download` gives the whole labels file, to commit so that CI has it too. The
store lets go of whatever the file has gained.
"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from driftwatch.documents.files import write_file
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.paid_calls import Progress
from driftwatch.grading.rubric import Criterion
from driftwatch.grading.subject import Subject
from driftwatch.monitors.judge import errors as judge_errors
from driftwatch.monitors.judge import flag, sampling, verdicts
from driftwatch.monitors.judge.questions import judge_of, questions, shown
from driftwatch.monitors.judge.report import Report, report_of
from driftwatch.monitors.judge.state import CALIBRATION, CalibrationState
from driftwatch.records.faults import UserError
from driftwatch.records.names import suite_of
from driftwatch.records.text import excerpt, printable
from driftwatch.store.memory import Key
from driftwatch.store.session import Session
from driftwatch.suites.labels import Item, Label, Labels, person_of
from driftwatch.suites.labels_file import labels_bytes, read_labels

SMALLEST_SAMPLE, SAMPLE, LARGEST_SAMPLE = 20, 30, 50

_LONGEST_NAME, _LONGEST_NOTE = 100, 2000

# Set when there are labels or verdicts that the daemon has yet to take into account.
NEWS: Key[bool] = Key("calibration_news", bool)


@dataclass(frozen=True, slots=True)
class Prompt:
    """All that a labeller is shown. It holds no verdict, of the judge or of another labeller."""

    item: str
    criterion: str
    # The label is a pass if each is answered yes, or reaches the `pass_mark` of its `scale`.
    questions: tuple[Criterion, ...]
    subject: Subject
    category: str


def load(session: Session, watch: Watch, output: Path | None = None) -> Labels:
    """Raises UserError where the file is bad. `output` is the folder of `--output`."""
    path = watch.project.labels_path(watch.name)
    labels = read_labels(path).joined(held(session, watch.name))
    return labels.joined(read_labels(watch.project.output_path(path, output))) if output else labels


def held(session: Session, watch: str) -> Labels:
    """Those in the store, which the labels file may lack."""
    suite = suite_of(watch)
    return Labels.of(session.label_items.of(suite, Item), session.labels.of(suite, Label))


def hold(session: Session, watch: Watch, new: Labels) -> None:
    """Keep items or labels in the store. Needs the watch's lock."""
    session.label_items.add(watch.suite_name, new.items.values())
    session.labels.add(watch.suite_name, new.labels)
    _tell_each_environment(session, watch)


def release(session: Session, watch: Watch) -> None:
    """Let go of what the file has, so that a line deleted from it later stays deleted."""
    left = held(session, watch.name).without(read_labels(watch.project.labels_path(watch.name)))
    session.label_items.replace(watch.suite_name, left.items.values())
    session.labels.replace(watch.suite_name, left.labels)


def download(session: Session, watch: Watch) -> bytes:
    """The labels file as it should be committed, at `Project.labels_path`."""
    return labels_bytes(load(session, watch))


def save(session: Session, watch: Watch, new: Labels, output: Path | None) -> Path:
    """Add to the labels file, as a command does. It gains those held in the store too."""
    path = watch.project.output_path(watch.project.labels_path(watch.name), output)
    write_file(path, labels_bytes(load(session, watch, output).joined(new)))
    return path


def draw_sample(
    session: Session, watch: Watch, size: int, now: datetime, output: Path | None = None
) -> Labels:
    """Up to `size` new items, to `hold` or `save`. Raises UserError where there are none."""
    judge_of(watch)
    items = sampling.choose(session, watch, size, load(session, watch, output).items, now)
    if not items:
        raise UserError(
            "the store holds no judged reply to today's cases that has not been sampled; make "
            "some with `driftwatch run`, or bring your own with `driftwatch calibrate import`"
        )
    return Labels.of(items, ())


def prompt_for(watch: Watch, labels: Labels, item_id: str, criterion: str) -> Prompt | None:
    """None where there is no such item, or the criterion does not apply to it."""
    item = labels.items.get(item_id)
    if item is None or criterion not in item.criteria:
        return None
    asked = tuple(questions(judge_of(watch), item, [criterion]).values())
    return Prompt(item_id, criterion, asked, shown(item), item.category) if asked else None


def unlabelled(watch: Watch, labels: Labels, labeller: str) -> list[Prompt]:
    """What the labeller has yet to label: the newest sample first, in the order of its digests."""
    person = person_of(labeller)
    done = {(each.item, each.criterion) for each in labels.labels if each.person == person}
    items = sorted(labels.items.values(), key=lambda item: item.added, reverse=True)
    return [
        prompt
        for item in items
        for criterion in item.criteria
        if (item.id, criterion) not in done
        and (prompt := prompt_for(watch, labels, item.id, criterion))
    ]


def named(labeller: str) -> str:
    name = " ".join(labeller.split())
    if not name or len(name) > _LONGEST_NAME or printable(name) != name:
        raise UserError(f"a labeller needs a name, of up to {_LONGEST_NAME} printable characters")
    return name


def label_of(
    prompt: Prompt,
    passed: bool,
    labeller: str,
    now: datetime,
    note: str = "",
    settles: bool = False,
) -> Labels:
    """One label, to `hold` or `save`. It takes the place of the labeller's earlier one."""
    note = excerpt(note, _LONGEST_NOTE)
    label = Label(prompt.item, prompt.criterion, passed, named(labeller), now, note, settles)
    return Labels({}, (label,))


def record(
    session: Session,
    watch: Watch,
    item: str,
    criterion: str,
    passed: bool,
    labeller: str,
    now: datetime,
    note: str | None = None,
    settles: bool = False,
) -> None:
    """Hold one label. With no `note`, a correction keeps the note of the label that it corrects.

    Raises UserError for an unknown item or criterion, or a bad name.
    """
    labels = load(session, watch)
    prompt = prompt_for(watch, labels, item, criterion)
    if prompt is None:
        raise UserError("that item is not there to be labelled on that criterion")
    if note is None:
        earlier = labels.label_by(labeller, item, criterion, settles)
        note = earlier.note if earlier else ""
    hold(session, watch, label_of(prompt, passed, labeller, now, note, settles))


async def measure(context: Context, progress: Progress | None = None) -> Report:
    """Grade every labelled item with the judge of today: a call for each."""
    watch = context.watch
    labels = await context.store.reading(lambda session: load(session, watch))
    found = await verdicts.grade(context, verdicts.REPORT, labels, progress=progress)
    report = report_of(watch, labels, found)

    def keep(session: Session) -> None:
        verdicts.keep(session, watch.name, verdicts.REPORT, found)
        judge_errors.keep(session, watch, labels, found)
        _tell_each_environment(session, watch)

    if report.complete:
        await context.store.writing(keep, watch.name)
    return report


def last_report(session: Session, watch: Watch) -> Report | None:
    """From the verdicts at hand, with no call. Items not yet graded count under `errors`."""
    found = verdicts.latest(session, watch, (verdicts.DAEMON, verdicts.REPORT))
    return report_of(watch, load(session, watch), found) if found else None


def state_now(
    session: Session, watch: Watch, labels: Labels, now: datetime
) -> CalibrationState | None:
    """The stored state, with the labels and verdicts that the daemon has yet to take in."""
    state = session.memory.get(watch.name, CALIBRATION)
    if not (state and state.due and state.setup == watch.judge_digest):
        return state
    found = verdicts.latest(session, watch, (verdicts.DAEMON, verdicts.REPORT))
    if found and (report := report_of(watch, labels, found)).complete:
        state = flag.aged(flag.rechecked(state, watch, labels, found, report), watch, now)
    replies = sampling.latest_ids(session, watch, state, now)
    return flag.counted(state, watch, labels, replies, found, now)


def _tell_each_environment(session: Session, watch: Watch) -> None:
    for name in watch.project.environments_of(watch.name):
        session.memory.put(name, NEWS, True)
