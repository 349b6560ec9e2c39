"""The pytest plugin: each case of a watch is a test.

pytest imports this in every project where driftwatch is installed, so it imports nothing more
until a config is collected. A run costs money, so a config is collected only when asked for.
"""

from pathlib import Path

import pytest

_CONFIG_NAMES = ("driftwatch*.yaml", "driftwatch*.yml", "*.driftwatch.yaml")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("driftwatch")
    group.addoption(
        "--driftwatch",
        action="store_true",
        help="run the cases of each driftwatch.yaml among the paths searched for tests",
    )
    group.addoption(
        "--driftwatch-tier", choices=("smoke", "full"), default="full", help="which cases"
    )
    group.addoption("--driftwatch-env", metavar="NAME", help="for watches that have environments")
    group.addoption("--driftwatch-repeats", type=int, metavar="N", help="attempts of each case")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "driftwatch: a case of a driftwatch watch")
    if config.getoption("driftwatch") and config.args_source is config.ArgsSource.TESTPATHS:
        # `testpaths` usually names only tests/, while the config lies beside it.
        beside = config.rootpath / "driftwatch.yaml"
        config.args += [str(beside)] if beside.is_file() else []


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if file_path.suffix not in (".yaml", ".yml"):
        return None
    named = parent.session.isinitpath(file_path) and any(map(file_path.match, _CONFIG_NAMES))
    found = parent.config.getoption("driftwatch") and file_path.name == "driftwatch.yaml"
    if not (named or found):
        return None
    from driftwatch.pytest_plugin.nodes import ConfigFile

    return ConfigFile.from_parent(parent, path=file_path)


@pytest.hookimpl(tryfirst=True)  # before `-k` has deselected any
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    asked = session.config.getoption("driftwatch") and not session.testsfailed
    if asked and not any(item.get_closest_marker("driftwatch") for item in items):
        raise pytest.UsageError("--driftwatch found no driftwatch.yaml with cases; name its path")
