"""A watch's candidates. They are built only to be compared, so a fault in one stops no daemon."""

from collections.abc import Iterable, Sequence

from driftwatch.documents.validation import did_you_mean
from driftwatch.engine.config.watch import Watch
from driftwatch.records.calls import Target
from driftwatch.records.cases import Case
from driftwatch.records.faults import Fault, UserError
from driftwatch.records.text import excerpt, some
from driftwatch.targets.kinds import build_target


def load_candidates(watch: Watch, names: Sequence[str], cases: Iterable[Case]) -> dict[str, Target]:
    """Those named, or all. Raises a UserError that lists every fault. It calls nothing."""
    project, known, cases = watch.project, watch.settings.candidates, list(cases)
    if not known:
        raise UserError(
            f"the watch `{watch.name}` has no `candidates`; add one beside its `target`, such as "
            "`candidates: {next: {kind: openai, model: NAME}}`",
            project.place("watches", watch.name),
        )
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f"; there is {some(known, 20)}"
            place = project.place("watches", watch.name, "candidates")
            raise UserError(f"no candidate is named `{excerpt(name, 64)}`{hint}", place)
    wanted = list(dict.fromkeys(names or known))
    project.require(*(("watches", watch.name, "candidates", name) for name in wanted))
    targets: dict[str, Target] = {}
    faults: list[Fault] = []
    for name in wanted:
        place = project.place("watches", watch.name, "candidates", name)
        try:
            targets[name] = build_target(known[name], project.root, watch.pace)
        except UserError as error:
            faults += [Fault(fault.message, fault.place or place) for fault in error.faults]
            continue
        faults += [
            Fault(f"for the candidate `{name}`: {problem}", case.place)
            for case in cases
            if (problem := targets[name].preflight(case.request))
        ]
    if faults:
        raise UserError(faults)
    return targets


def check_candidates(watch: Watch) -> None:
    """Raises a UserError for a fault in any whose environment variables are set here."""
    ready = [
        name
        for name in watch.settings.candidates
        if not watch.project.unset_faults([("watches", watch.name, "candidates", name)])
    ]
    if ready:
        load_candidates(watch, ready, (key.case for key in watch.keys.values()))
