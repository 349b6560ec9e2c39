"""What every test shares, and which tests `make quick` leaves out."""

import gc
import re
import signal
from pathlib import Path

import pytest

from tests.support.postgres import address, cluster, database

__all__ = ["address", "cluster", "database"]  # here alone, so that a worker starts one PostgreSQL

HERE = Path(__file__).parent

# These start daemons or other programs, or try thousands of inputs. So do tests on PostgreSQL or
# through LiteLLM, and those marked `slow`. Every monitor's histories stay in `make quick`.
SLOW = [
    HERE / name
    for name in (
        *("api", "cli", "app/daemon", "app/simulation", "deploy", "formats", "web"),
        "notify/test_slack_socket.py",
        "suites/test_fuzzing.py",
        "targets/providers/test_litellm.py",
        "targets/providers/test_moving.py",
        "targets/test_agent_programs.py",
        "targets/test_command.py",
        "targets/test_fuzz.py",
    )
]
SLOW_PARAMETER = r"\[.*(postgresql|litellm)"

# A shell's background job ignores SIGINT, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_listed = any(item.path.is_relative_to(path) for path in SLOW)
        if is_listed or "cluster" in item.fixturenames or re.search(SLOW_PARAMETER, item.name):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Keep the garbage collector from going through every module and test again and again."""
    gc.freeze()
    gc.set_threshold(20_000)
