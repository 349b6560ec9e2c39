"""`traffic coverage`, `propose`, `accept` and `reject`: from what customers ask to new cases."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, Output, WatchName, option
from driftwatch.cli.output import note, say, say_json, say_quoted, say_table
from driftwatch.cli.traffic import opened
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import excerpt, opening, percent, plural, some

if TYPE_CHECKING:
    from driftwatch.traffic.results import Coverage

_GAPS_SHOWN = 10

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="As `traffic propose` lists.")]


def coverage(
    topics: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="How many to list, with examples.")
    ] = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Group the last week's conversations into topics, and say which have no case."""
    from driftwatch.app.traffic import reviewing
    from driftwatch.app.traffic.analysing import Analysis
    from driftwatch.traffic.intake import lock_of
    from driftwatch.traffic.results import whole_percent

    with opened(config, watch) as context:
        found, name = Analysis(context).current(), context.watch.suite_name
        most = _GAPS_SHOWN if topics is None and not as_json else topics
        listed = (found.topics if as_json else found.gaps)[:most]
        with context.store.write(lock_of(name)) as session:
            examples = reviewing.examples(session, name, listed, 3 if as_json else 1)
        with context.store.read() as session:
            rate = reviewing.weighted_pass_rate(session, context.watch, found)
    if as_json:
        say_json(_coverage_json(found, examples, rate))
        return
    say(f"{opening(found.line)}.")
    if rate is not None:
        say(f"Weighted by what customers ask, the covered topics pass {percent(rate)}.")
    if listed:
        rows = [
            (
                each.label + " (rejected)" * bool(each.rejected_with),
                whole_percent(each.share),
                whole_percent(each.unhappy),
                excerpt("".join(examples[each.id]), 70),
            )
            for each in listed
        ]
        say()
        say_table([("NO CASE", "SHARE", "UNHAPPY", "FOR EXAMPLE"), *rows], "  ")
    if unused := found.unused_cases:
        say(f"\nNo customer resembles {plural(len(unused), 'case')}: {some(unused, 10)}.")
    command = context.watch.project.command
    if found.holdout_is_stale:
        say(f"\nTo renew the holdout: {command('holdout seal --from-traffic 50', name)}")
    if found.gaps and found.proposals:
        say(f"\nTo close the gaps: {command('traffic propose', name)}")


def _coverage_json(
    found: "Coverage", examples: dict[int, list[str]], rate: float | None
) -> dict[str, Any]:
    topics = [
        {
            "id": each.id,
            "label": each.label,
            "share": round(each.share, 4),
            "covered": each.covered,
            "unhappy": round(each.unhappy, 3),
            "examples": examples[each.id],
            "cases": each.cases,
            "rejected": bool(each.rejected_with),
        }
        for each in found.topics
        if each.id in examples
    ]
    return {
        "conversations": found.conversations,
        "until": found.until.isoformat(),
        "covered": round(found.covered, 2),
        "weighted_pass_ratio": rate,
        "unused_cases": found.unused_cases,
        "holdout_is_stale": found.holdout_is_stale,
        "topics": topics,
    }


def propose(
    count: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="How many.")] = 10,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """List the conversations that would cover the most traffic as new cases."""
    from driftwatch.app.traffic import reviewing
    from driftwatch.app.traffic.analysing import Analysis
    from driftwatch.records.traffic import UNHAPPY
    from driftwatch.traffic.intake import lock_of
    from driftwatch.traffic.results import whole_percent

    with opened(config, watch) as context:
        found, name = Analysis(context).current(), context.watch.suite_name
        with context.store.write(lock_of(name)) as session:
            proposals = reviewing.open_proposals(session, name, found)[:count]
            session.traffic(name).mark_shown([each.conversation.key for each in proposals])
    listed = [
        {
            "id": each.conversation.id,
            "input": each.conversation.question,
            "reply": each.conversation.reply,
            "topic": each.topic.label,
            "share": round(each.topic.share, 4),
            "unhappy": each.conversation.feedback == UNHAPPY,
            "warnings": each.hazards,
        }
        for each in proposals
        if each.topic
    ]
    if as_json:
        say_json({"proposals": listed})
        return
    for each in proposals:
        talk, topic = each.conversation, each.topic
        about = f"{topic.label}, {whole_percent(topic.share)} of conversations" if topic else ""
        say(f"{talk.id}  {about}" + "; unhappy" * (talk.feedback == UNHAPPY), bold=True)
        say_quoted(talk.question, "  ")
        if talk.reply:
            say(f"  Production replied: {excerpt(talk.reply, 300)}")
        if each.hazards:
            say(f"  Take care, as a case is sent again and again: {_and(each.hazards)}.", "yellow")
        say()
    if not proposals:
        say("There is nothing to propose: every topic has a case, or was rejected.")
        return
    command = context.watch.project.command
    steps = (
        ("traffic accept ID --must-mention TEXT", "say what a right reply must do"),
        ("traffic reject ID", "its topic needs no case"),
    )
    say_table((command(words, name), f"# {why}") for words, why in steps)


def accept(
    ids: Ids,
    given: Annotated[str | None, option("TEXT", "In place of its words.", "--input")] = None,
    must_mention: Annotated[list[str] | None, option("TEXT", "What the reply must say.")] = None,
    unacceptable: Annotated[list[str] | None, option("TEXT", "What it must not do.")] = None,
    check: Annotated[list[str] | None, option("RULE", "Such as 'contains: 30 days'.")] = None,
    expected: Annotated[str | None, option("TEXT", "The reply, or JSON of its fields.")] = None,
    reference: Annotated[str | None, option("TEXT", "A model answer, for the judge.")] = None,
    use_reply: Annotated[
        bool, typer.Option("--use-reply", help="Take production's reply as that model answer.")
    ] = False,
    category: Annotated[str | None, option("NAME", "The cases' category.")] = None,
    output: Output = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Write proposals as case files. With no option, the watch's checks and rubric grade them."""
    from driftwatch.app.traffic import reviewing
    from driftwatch.traffic.questions import hazards

    if (given is not None and len(ids) > 1) or (use_reply and reference):
        raise UserError("--input is for one ID, and --use-reply is in place of --reference")
    fields = {
        "category": category,
        "expected": expected,
        "checks": check,
        "must_mention": must_mention,
        "unacceptable": unacceptable,
    }
    with opened(config, watch) as context:
        built, made = context.watch, []
        with context.store.read() as session:  # all are checked before any is written
            for each in dict.fromkeys(ids):
                talk = reviewing.conversation_of(session, built.suite_name, each)
                fields["reference"] = talk.reply if use_reply else reference
                case = reviewing.case_of(built, talk, given, fields)
                made.append((talk, case, *reviewing.file_of(built, case, output)))
        for talk, case, path, _ in made:
            reviewing.accept(context, talk.key, case, path)
            if found := hazards(talk, given):
                note(f"{case.case_id} will be sent again and again, and {_and(found)}.", "yellow")
    _, _, path, listed = made[0]
    if not listed:
        note(f"Add {Place(path.parent)} to the watch's `cases`, or it won't run.", "yellow")
    if as_json:
        cases = [{"id": t.id, "case_id": c.case_id, "file": str(p)} for t, c, p, _ in made]
        say_json({"cases": cases})
        return
    for _, _, path, _ in made:
        say(f"Wrote {Place(path)}.")
    say("Take out any name or address, commit, and run:")
    say(f"  {reviewing.baseline_command(built)}")


def reject(
    ids: Ids,
    covered: Annotated[
        bool, typer.Option("--covered", help="A case tests it already, so count it as covered.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take a rejection back.")] = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Say that these proposals' topics need no case. They are not proposed again."""
    from driftwatch.app.traffic import reviewing
    from driftwatch.records.traffic import Review

    review = Review.SHOWN if undo else Review.COVERED if covered else Review.REJECTED
    with opened(config, watch) as context:
        with context.store.read() as session:
            name = context.watch.suite_name
            keys = {reviewing.conversation_of(session, name, each).key for each in ids}
        for key in keys:
            reviewing.decide(context, key, review)
    say(f"{'Took back' if undo else 'Recorded'} {plural(len(keys), 'rejection')}.")


def _and(parts: list[str]) -> str:
    return ", and ".join(parts)
