"""Presets for agent programs: how each is started, and how its output is read."""

from driftwatch.targets.agents.base import Launch, Output
from driftwatch.targets.agents.claude import CLAUDE
from driftwatch.targets.agents.opencode import OPENCODE

__all__ = ["PRESETS", "Launch", "Output"]

PRESETS = {"claude": CLAUDE, "opencode": OPENCODE}
