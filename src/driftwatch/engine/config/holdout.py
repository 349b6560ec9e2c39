"""A watch's sealed cases. They are opened for each use, and never kept open."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from driftwatch.documents.fields import read_secret
from driftwatch.engine.config.watch_settings import HoldoutSettings
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.grading.grader import Grader
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import Place, UserError

if TYPE_CHECKING:
    from driftwatch.suites.sealing import PrivateKey, PublicKey


@dataclass(frozen=True, slots=True)
class OpenHoldout:
    keys: Mapping[str, AnswerKey]  # by random id, which each case carries in place of its own
    batches: Mapping[str, tuple[str, ...]]  # the ids in each
    public_key: "PublicKey"

    @property
    def digests(self) -> dict[str, str]:
        return {sealed_id: key.digest for sealed_id, key in self.keys.items()}


def batch_files(settings: HoldoutSettings | None) -> list[Path]:
    return sorted(settings.dir.glob("[!.]*.age")) if settings else []


def key_path(settings: HoldoutSettings, root: Path) -> Path:
    return settings.key_file or root / "holdout.key"


def has_key(settings: HoldoutSettings, root: Path) -> bool:
    if settings.key:
        return "${" not in settings.key.get_secret_value()
    return key_path(settings, root).exists()


def private_key(settings: HoldoutSettings, root: Path) -> "PrivateKey":
    from driftwatch.suites.sealing import PrivateKey

    file = None if settings.key else key_path(settings, root)
    place = Place(file) if file else None
    if not has_key(settings, root):
        raise UserError("the holdout's private key is missing; see `holdout.key_file`", place)
    return PrivateKey(read_secret(settings.key, file) or "", place)


def open_holdout(
    settings: HoldoutSettings, root: Path, grader: Grader, environment: str | None = None
) -> OpenHoldout:
    """Raises a UserError that holds no sealed text."""
    key = private_key(settings, root)
    keys, batches = {}, {}
    for path in batch_files(settings):
        batch = key.open(path)
        cases = {i: case for i, case in batch.cases.items() if case.runs_in(environment)}
        batches[batch.name] = tuple(cases)
        for sealed_id, case in cases.items():
            try:
                answer_key = grader.answer_key(replace(case, case_id=sealed_id))
            except UserError:
                raise UserError(
                    f"the sealed case {sealed_id} no longer fits the watch's judge, rubric or "
                    f"checks; restore them, or run `driftwatch holdout promote {sealed_id}`",
                    Place(path),
                ) from None
            keys[sealed_id] = replace(answer_key, digest=digest_of([batch.salt, answer_key.digest]))
    if not keys:
        problem = "every sealed case has been promoted; seal new ones, or delete the emptied files"
        raise UserError(problem, Place(settings.dir))
    return OpenHoldout(keys, batches, key.public)
