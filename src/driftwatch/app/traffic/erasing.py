"""Erasing a person or a text from the store, and finding the project's files that hold them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from driftwatch.app.traffic import taking
from driftwatch.documents.files import read_text
from driftwatch.documents.yaml import parse_yaml
from driftwatch.engine.config import holdout
from driftwatch.engine.config.watch import Watch
from driftwatch.records.cases import Case
from driftwatch.records.faults import Place, UserError
from driftwatch.records.traffic import UNSPACED, Conversation
from driftwatch.store import erasure
from driftwatch.store.database import Store
from driftwatch.suites.case_writing import case_data
from driftwatch.suites.retired import retired_path
from driftwatch.traffic import results
from driftwatch.traffic.blocking import text_blocks, texts_sent, user_block, words_of
from driftwatch.traffic.intake import block, lock_of, secret_of
from driftwatch.traffic.personal import Scrubber, person_hash

SHORTEST = 4  # characters of a text


@dataclass(slots=True)
class Erased:
    conversations: int = 0
    rows: dict[str, int] = field(default_factory=dict)  # in which a quotation was blanked, by table
    cases: dict[str, Place | None] = field(default_factory=dict)
    retired: dict[str, Path] = field(default_factory=dict)
    sealed: list[str] = field(default_factory=list)
    other_files: list[Path] = field(default_factory=list)  # labels and baselines
    unopened: list[Path] = field(default_factory=list)  # holdouts whose key is not here
    space_cleared: bool = False


def erase(watches: Sequence[Watch], store: Store, value: str, *, is_user: bool) -> Erased:
    value = " ".join(value.split())
    is_distinct = len(value) >= (SHORTEST if value.isascii() else 2) and bool(words_of(value))
    if not (value if is_user else is_distinct):
        raise UserError(f"give a user's id, or a text of at least {SHORTEST} characters")
    # A user's number may as well be an order's, so it is not looked for in texts.
    is_distinct &= not (is_user and value.isdecimal())
    erased, quoted = Erased(), [value] if is_distinct else []
    with store.read() as session:
        names = {*session.watches_with_traffic(), *(watch.suite_name for watch in watches)}
    hashes, questions = [], set()
    for name in sorted(names):
        with store.write(lock_of(name)) as session:
            secret = secret_of(session, name)
        hashed, scrubber = person_hash(secret, value), Scrubber(secret)
        # It is stored with stand-ins. One that stands alone may be another person's too.
        as_stored = scrubber.text(value)
        quoted += [as_stored] if scrubber.hashes - {hashed} else []
        gone = _from_traffic(store, name, secret, value, _pattern(quoted))
        hashes.append(hashed)
        erased.conversations += len(gone)
        questions |= {each.question for each in gone if is_user}
    # A case that was made from traffic carries its customer's hash.
    sought = _pattern([*quoted, *hashes])
    for watch in watches:
        for case in _in_project(watch, sought, questions, erased):
            quoted += [text for text in texts_sent([case]) if is_user and words_of(text)[1:]]
    erased.rows = dict(erasure.blank(store, _pattern(quoted)))
    erased.space_cleared = erasure.clear_free_space(store)
    return erased


def _from_traffic(
    store: Store, watch: str, secret: bytes, value: str, pattern: re.Pattern[str]
) -> list[Conversation]:
    """Gives the conversations that held it."""
    hashed, texts = person_hash(secret, value), [value] if pattern.search(value) else []
    with store.write(lock_of(watch)) as session:
        block(session, watch, {user_block(hashed), *text_blocks(secret, texts, anywhere_from=1)})
    gone = []

    def holds_it(each: Conversation) -> bool:
        said = (text for one in each.exchanges for _, text in (*one.asked, ("", one.reply)))
        if fits := hashed in each.hashes or (bool(texts) and any(map(pattern.search, said))):
            gone.append(each)
        return fits

    keys = taking.remove_where(store, watch, holds_it)
    with store.write(lock_of(watch)) as session:
        results.forget(session, watch, keys, words_of(value))
        for key, case in session.traffic(watch).accepted_cases().items():
            if pattern.search(case):  # as a person edited it
                session.traffic(watch).delete([key])
    return gone


def _in_project(
    watch: Watch, sought: re.Pattern[str], questions: set[str], erased: Erased
) -> list[Case]:
    """Note the files that hold it. Gives the tuned cases that do."""
    project, name = watch.project, watch.suite_name

    def holds_it(data: Any) -> bool:
        return any(text in questions or sought.search(text) for text in _texts(data))

    def case_holds_it(case: Case) -> bool:
        return holds_it([case_data(case), case.fixture and case.fixture.content])

    tuned = [key.case for key in watch.all_keys.values() if case_holds_it(key.case)]
    erased.cases |= {case.case_id: case.place for case in tuned}
    if (path := retired_path(project.root, name)).exists():
        entries = (
            e for listed in parse_yaml(read_text(path), path, has_entries=True) for e in listed
        )
        erased.retired |= {str(each["case_id"]): path for each in entries if holds_it(each)}
    settings = watch.settings.holdout
    for path in holdout.batch_files(settings) if settings else ():
        if settings and holdout.has_key(settings, project.root):
            cases = holdout.private_key(settings, project.root).open(path).cases
            erased.sealed += [i for i in cases.keys() - erased.sealed if case_holds_it(cases[i])]
        else:
            erased.unopened.append(path)
    for path in {project.labels_path(watch.name), project.baseline_path(watch.name)}:
        with suppress(UserError):  # it is not there
            erased.other_files += [path] if sought.search(read_text(path)) else []
    return tuned


def _pattern(texts: Sequence[str]) -> re.Pattern[str]:
    """Any of the texts as whole words, whatever their capitals and spacing."""
    edge = rf"[^\W_{UNSPACED}]"
    forms = (
        (f"(?<!{edge})" if re.match(edge, text) else "")
        + r"\s+".join(map(re.escape, text.split()))
        + (f"(?!{edge})" if re.match(edge, text[-1]) else "")
        for text in filter(str.strip, texts)
    )
    return re.compile("|".join(forms) or "(?!)", re.I)


def _texts(data: Any) -> Iterator[str]:
    if isinstance(data, str | bytes):
        yield data if isinstance(data, str) else data.decode(errors="replace")
    elif isinstance(data, dict | list | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _texts(item)
