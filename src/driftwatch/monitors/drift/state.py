"""Each tier's sensitivity, stored after each run so that `status` need not read the history."""

from driftwatch.records.sensitivity import Sensitivity
from driftwatch.store.memory import Key

SENSITIVITY: Key[Sensitivity] = Key("sensitivity", Sensitivity)
