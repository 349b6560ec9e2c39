"""Which tests `make quick` leaves out, and a Ctrl-C that always reaches child processes."""

import signal
from pathlib import Path

import pytest

HERE = Path(__file__).parent

# These start the command or other programs, or live through many runs.
SLOW = [
    HERE / name
    for name in (
        *("api", "cli", "app/daemon", "deploy", "formats", "monitors", "app/reports", "web"),
        "app/simulation",
        "notify/test_slack_socket.py",
        "targets/providers/test_litellm.py",
        "targets/providers/test_moving.py",
        "targets/test_agent_programs.py",
    )
]

# A shell's background job ignores SIGINT, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(item.path.is_relative_to(path) for path in SLOW):
            item.add_marker(pytest.mark.slow)
