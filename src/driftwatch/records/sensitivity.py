"""What one run of a tier can detect, as its own history suggests."""

from dataclasses import dataclass

from driftwatch.records.text import plural


@dataclass(frozen=True, slots=True)
class LearnedNoise:
    """The standard deviation that runs share, in log odds, with its 90% interval."""

    deviation: float
    lower: float
    upper: float


@dataclass(frozen=True, slots=True)
class Sensitivity:
    """Each fall is a broad one, as a share of the suite. None where no fall would be caught."""

    noise: LearnedNoise | None  # None until there are enough runs to learn it from
    runs_to_learn_noise: int  # how many more
    smallest_fall: float | None
    with_twice_the_repeats: float | None
    with_twice_the_cases: float | None

    @property
    def falls_in_words(self) -> str:
        now, repeats, cases = (
            "none" if each is None else f"{each * 100:g}"
            for each in (self.smallest_fall, self.with_twice_the_repeats, self.with_twice_the_cases)
        )
        caught = f"catches a fall of {now} points" if self.smallest_fall else "can catch no fall"
        return f"one run {caught} ({repeats} with twice the repeats, {cases} with twice the cases)"

    @property
    def noise_in_words(self) -> str:
        if not (noise := self.noise):
            more = plural(self.runs_to_learn_noise, "more run")
            return f"the noise that runs share is not known yet; it needs {more}"
        return (
            f"runs share noise of {noise.deviation:g} log odds ({noise.lower:g} to {noise.upper:g})"
        )
