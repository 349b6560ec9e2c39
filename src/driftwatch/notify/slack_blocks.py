"""A message as a Slack payload, and a payload as text for a terminal.

All words go in `rich_text` blocks, whose text Slack takes literally. Its `mrkdwn` has no way
to escape a backtick or an asterisk, so a reply could break out of its quotation there.
"""

import html
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from driftwatch.notify import slack_buttons
from driftwatch.records import word_changes
from driftwatch.records.buttons import PageState
from driftwatch.records.incidents import Ending
from driftwatch.records.messages import Fact, Message, MessageKind, Sample, Summary
from driftwatch.records.text import excerpt

Payload = dict[str, Any]

# Slack refuses blocks past about 13,000 characters in all, a limit that it does not document.
# These stay under it, and near what a phone can show.
TITLE_LENGTH = 250
MOST_FACTS = 14
LABEL_LENGTH = 40
FACT_LENGTH = 300
MOST_CASES = 5
CASE_LENGTH = 160
REPLY_LENGTH = 240
COMMAND_LENGTH = 400
LINK_LENGTH = 500
STATE_LENGTH = 200
MOST_SUMMARY_LINES = 20
MOST_SUMMARIES = 40
BLOCKS_SIZE = 12_000
TEXT_LENGTH = 4000  # Slack splits or refuses a longer top-level `text`

_SIGNS = {
    MessageKind.PAGE: "🔴",
    MessageKind.UPDATE: "🔸",
    MessageKind.REMINDER: "⏰",
    MessageKind.RESOLVED: "✅",
    MessageKind.NOTICE: "🔹",
    MessageKind.DIGEST: "📋",
}
_ENDING_SIGNS = {Ending.REPAIRED: "✅", Ending.ACCEPTED: "⚪", Ending.UNREPAIRED: "⚠️"}
_MENTIONING = (MessageKind.PAGE, MessageKind.REMINDER)
_LITERALLY = {"mrkdwn": False, "parse": "none", "unfurl_links": False, "unfurl_media": False}

# An invisible joiner goes into whatever looks like a mention, so that it is inert even where
# the text is parsed after all, as when someone forwards it or a bridge relays it.
_JOINER = "\u2060"
_LIKE_A_MENTION = re.compile(r"<(?=[!@#])|@(?=(?:here|channel|everyone|group|all)\b)", re.I | re.A)
_MENTION = re.compile(r"<(?:!subteam\^|!|@)(\w+)>")


def payload(
    message: Message,
    mention: Sequence[str] = (),
    reply_text: bool = True,
    state: PageState | None = None,
) -> Payload:
    """`mention` is in Slack's syntax, as the settings give it. `state` adds the buttons."""
    drill = "DRILL, not a real incident: " if message.drill else ""
    title = f"{_sign(message, state)} {drill}{_line(message.title, TITLE_LENGTH)}"
    called = " ".join(mention) if message.kind in _MENTIONING and message.mentions else ""
    message = message if reply_text else message.without_reply_text()
    # Facts come most important first, so a message that is too large loses its last ones.
    for most_facts in range(MOST_FACTS, 0, -1):
        blocks = _blocks(message, title, most_facts, state)
        if _size(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) <= BLOCKS_SIZE:
            break
    if called:
        text = {"type": "mrkdwn", "text": called, "verbatim": True}
        blocks.insert(1, {"type": "section", "text": text})
    return {"text": f"{_escape(title)} {called}".rstrip(), "blocks": blocks, **_LITERALLY}


def _blocks(
    message: Message, title: str, most_facts: int, state: PageState | None
) -> list[Payload]:
    samples = (message.sample, *message.more_samples[:2])
    groups = (
        [_section(_text(title, bold=True))],
        list(_facts(message, most_facts)),
        list(_cases(message)),
        *(list(_sample(each)) for each in samples if each),
        list(_next_step(message)),
        [_fact(fact, STATE_LENGTH) for fact in state.facts] if state else [],
    )
    blocks = [_block(group) for group in groups if group]
    if state and state.actions and message.incident:
        blocks.append(slack_buttons.block(message.incident, state.actions))
    return blocks


def answer(summaries: Sequence[Summary]) -> Payload:
    """What one person is told after a click or a command: as many summaries as fit."""
    blocks, size = [], 0
    for block in map(_summary, summaries[:MOST_SUMMARIES]):
        if (size := size + _size(json.dumps(block, ensure_ascii=False))) > BLOCKS_SIZE:
            break
        blocks.append(block)
    if more := len(summaries) - len(blocks):
        blocks.append(_block([_section(_text(f"and {more:,} more; name one to see it"))]))
    text = _escape(_line(summaries[0].heading, FACT_LENGTH))
    return {"text": text, "blocks": blocks, "parse": "none"}


def without_blocks(full: Payload) -> Payload:
    """The same message as bare text, for when Slack refuses its blocks."""
    lines = [
        _escape(line)
        for block in full["blocks"][1:]
        if block["type"] == "rich_text"
        for line in _show(block).splitlines()
    ]
    while _size(text := "\n".join([full["text"], *lines])) > TEXT_LENGTH:
        del lines[-min(3, len(lines))]  # the last two, the command and the link, go last
    return {key: value for key, value in full.items() if key != "blocks"} | {"text": text}


def as_text(payload: Payload) -> str:
    """The payload laid out as Slack would show it."""
    blocks = payload.get("blocks")
    shown = "\n".join(map(_show, blocks)) if blocks else _unescape(payload["text"])
    return shown.replace(_JOINER, "")


def _sign(message: Message, state: PageState | None) -> str:
    if message.drill:
        return "🧪"
    ending = (state and state.ending) or (message.incident and message.incident.ending)
    return _ENDING_SIGNS[Ending(ending)] if ending else _SIGNS[message.kind]


def _summary(summary: Summary) -> Payload:
    heading = _text(_line(summary.heading, FACT_LENGTH), bold=bool(summary.lines))
    lines = [_line(line, FACT_LENGTH) for line in summary.lines[:MOST_SUMMARY_LINES]]
    return _block([_section(heading), *_bullets(lines, len(summary.lines) - len(lines))])


def _block(parts: Sequence[Payload]) -> Payload:
    """Lines in a row become one section with line breaks, as Slack's own editor writes them."""
    joined: list[Payload] = []
    for part in parts:
        if joined and joined[-1]["type"] == part["type"] == "rich_text_section":
            joined[-1]["elements"] += [_text("\n"), *part["elements"]]
        else:
            joined.append(part)
    return {"type": "rich_text", "elements": joined}


def _facts(message: Message, most: int) -> Iterator[Payload]:
    for fact in message.all_facts[:most]:
        yield _fact(fact, FACT_LENGTH)
    if len(message.all_facts) > most:
        yield _section(_text(f"and {len(message.all_facts) - most} more", italic=True))


def _fact(fact: Fact, length: int) -> Payload:
    label = _text(f"{_line(fact.label, LABEL_LENGTH)}: ", bold=True)
    return _section(label, _text(_line(fact.text, length)))


def _cases(message: Message) -> Iterator[Payload]:
    lines = [_line(case, CASE_LENGTH) for case in message.cases[:MOST_CASES]]
    return _bullets(lines, message.more_cases + len(message.cases) - len(lines))


def _bullets(lines: list[str], more: int) -> Iterator[Payload]:
    if more:
        lines = [*lines, f"and {more:,} more"]
    if lines:
        items = [_section(_text(line)) for line in lines]
        yield {"type": "rich_text_list", "style": "bullet", "elements": items}


def _sample(sample: Sample) -> Iterator[Payload]:
    case = _line(sample.case_id, CASE_LENGTH // 2)
    case += f", turn {sample.turn}" if sample.turn else ""
    for when, reply in (("before", sample.before), ("now", sample.after)):
        if reply is not None:
            yield _section(_text(f"{case}, {when}:", bold=True))
            yield {"type": "rich_text_quote", "elements": [_text(_line(reply, REPLY_LENGTH))]}
    if changed := word_changes.in_words(sample.before, sample.after):
        yield _section(_text("What differs: ", bold=True), _text(_line(changed, CASE_LENGTH)))
    if sample.reason:
        why = _text(_line(sample.reason, REPLY_LENGTH))
        yield _section(_text("Why it fails: ", bold=True), why)


def _next_step(message: Message) -> Iterator[Payload]:
    if message.command:
        command = _text(_line(message.command, COMMAND_LENGTH))
        yield _section(_text("Next: ", bold=True), command | {"style": {"code": True}})
    link = message.link or ""
    if link.isprintable() and re.fullmatch(rf"https?://[^\s<>|]{{1,{LINK_LENGTH}}}", link):
        label = "Open the incident" if message.incident else "Open in driftwatch"
        yield _section({"type": "link", "url": link, "text": label})


def _line(text: str, length: int) -> str:
    """Never empty, which Slack refuses, and shorter where escapes would swell it."""
    text, shown = excerpt(text, length), length
    while True:
        line = _LIKE_A_MENTION.sub(rf"\g<0>{_JOINER}", excerpt(text, shown))
        if _size(json.dumps(line, ensure_ascii=False)) <= 1.25 * length:
            return line or "(empty)"
        shown = shown * 3 // 4


def _size(text: str) -> int:
    """In UTF-16 units, so that it holds even where an emoji counts as two."""
    return len(text.encode("utf-16-le")) // 2


def _text(text: str, **style: bool) -> Payload:
    return {"type": "text", "text": text, **({"style": style} if style else {})}


def _section(*elements: Payload) -> Payload:
    return {"type": "rich_text_section", "elements": list(elements)}


def _escape(text: str) -> str:
    return html.escape(text, quote=False)


def _unescape(text: str) -> str:
    named = _MENTION.sub(r"@\1", text)
    return named.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _show(node: Payload) -> str:
    parts = [_show(element) for element in node.get("elements", ())]
    match node["type"]:
        case "section":
            return _unescape(node["text"]["text"])
        case "rich_text":
            return "\n".join(parts)
        case "rich_text_list":
            return "\n".join(f"  • {part}" for part in parts)
        case "rich_text_quote":
            return f"  ▏{''.join(parts)}"
        case "actions":
            return " ".join(parts)
        case "button":
            return f"[{node['text']['text']}]"
        case "overflow":
            return "[…]"
        case "link":
            return f"{node['text']}: {node['url']}"
        case _:
            return "".join([node.get("text", ""), *parts])
