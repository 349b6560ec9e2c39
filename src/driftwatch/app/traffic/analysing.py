"""Comparing the stored traffic with the suite, and knowing when to do it again."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property, partial
from typing import TYPE_CHECKING

from driftwatch.app.traffic.taking import open_intake
from driftwatch.engine.config.holdout import batch_files
from driftwatch.engine.context import Context
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import UserError
from driftwatch.records.traffic import Conversation
from driftwatch.store.session import Session
from driftwatch.store.traffic import Traffic
from driftwatch.traffic import results, sampling, trends
from driftwatch.traffic.intake import lock_of
from driftwatch.traffic.questions import question_of
from driftwatch.traffic.results import DAYS, Coverage

if TYPE_CHECKING:
    from driftwatch.traffic.coverage import Asked

NO_TRAFFIC = "this watch has no traffic yet; take in a log with `driftwatch traffic add FILE`"

_READ_A_DAY = 3000  # unhappy conversations, and as many others
_LONGEST_QUESTION = 600  # characters that count
_SOONEST, _USUALLY = timedelta(minutes=1), timedelta(hours=1)
_MUCH_MORE = 1.2


class Analysis:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._watch, self._store = context.watch, context.store
        self._name = context.watch.suite_name

    def current(self) -> Coverage:
        """The stored coverage, made anew if anything has changed. That can take half a minute."""
        with suppress(UserError):  # without the holdout's key, what is stored can still be read
            open_intake(self._watch, self._store)  # takes out what has been sealed since
        with self._store.read() as session:
            earlier, made_from = results.stored(session, self._name), self._made_from(session)
            if earlier and earlier.made_from == made_from:
                return earlier
            asked, until = _asked(session.traffic(self._name), self.context.clock())
        coverage = replace(self._compare(asked, until, earlier), made_from=made_from)
        with self._store.write(lock_of(self._name)) as session:
            results.store(session, self._name, coverage)
            session.memory.put(self._name, results.ANALYSIS_PROBLEM, None)
        return coverage

    def is_due(self, session: Session) -> bool:
        """For the daemon: soon after a change to the suite, and hourly as traffic comes in."""
        if not (coverage := results.stored(session, self._name)):
            return True
        then, now = coverage.made_from, self._made_from(session)
        changed = {name for name, value in now.items() if then.get(name) != value}
        is_usual = changed <= {"counts", "total"} and (
            int(now["total"]) < _MUCH_MORE * int(then["total"])
        )
        age = abs(self.context.clock() - coverage.at)
        return bool(changed) and age >= (_USUALLY if is_usual else _SOONEST)

    @cached_property
    def _cases(self) -> dict[str, str]:
        keys = self._watch.all_keys
        return {i: question_of(key.case)[:_LONGEST_QUESTION] for i, key in keys.items()}

    @cached_property
    def _suite_digest(self) -> str:
        settings = self._watch.settings
        model = self._sends_traffic and settings.embeddings and settings.embeddings.model
        return digest_of([self._cases, [p.name for p in batch_files(settings.holdout)], model])

    @property
    def _sends_traffic(self) -> bool:
        return self._watch.settings.traffic.send_to_embeddings

    def _made_from(self, session: Session) -> dict[str, str]:
        counts = session.traffic(self._name).counts()
        return {
            "suite": self._suite_digest,
            "decision": session.memory.get(self._name, results.LAST_DECISION) or "",
            "counts": digest_of(sorted([*key, count] for key, count in counts.items())),
            "total": str(sum(counts.values())),
        }

    def _compare(self, asked: list["Asked"], until: datetime, earlier: Coverage | None) -> Coverage:
        from driftwatch.app.traffic.embedding import embed
        from driftwatch.traffic.coverage import Comparison, holdout_is_stale

        remote = partial(embed, self.context) if self._sends_traffic else None
        count = round(sum(each.weight for each in asked if each.day < DAYS))
        now, sealed = self.context.clock(), []
        coverage = Comparison(asked, self._cases, remote).coverage(earlier, count, until, now)
        with suppress(UserError):  # there is none, or its key is elsewhere
            sealed = [question_of(key.case) for key in self._watch.open_holdout().keys.values()]
        return replace(coverage, holdout_is_stale=holdout_is_stale(asked, sealed))


def _asked(traffic: Traffic, now: datetime) -> tuple[list["Asked"], datetime]:
    """The recent questions and those that a person decided on, and the time of the newest."""
    from driftwatch.traffic.coverage import Asked

    if not (newest := traffic.newest()):
        raise UserError(NO_TRAFFIC)
    until = min(newest, now)  # one wrong clock must not empty the last day

    def asked(each: Conversation, weight: float) -> Asked:
        question, day = each.question[:_LONGEST_QUESTION], max((until - each.time).days, 0)
        return Asked(each.key, question, day, weight, each.feedback, each.customer, each.review)

    found = {each.key: asked(each, 0) for each in traffic.decided() if each.question}
    first_day = int(until.timestamp()) // 86400 - trends.DAYS
    for each, weight in sampling.weighted(traffic, first_day, _READ_A_DAY):
        found[each.key] = asked(each, weight)
    if not any(each.weight and each.day < DAYS for each in found.values()):
        raise UserError(NO_TRAFFIC)
    return list(found.values()), until
