"""The examples in docs/python.md, run on the package as a wheel installs it."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.programs import find_program

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "python.md").read_text()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    uv = find_program("uv", also_in=[ROOT / ".tools/uv/bin"])
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", folder], cwd=ROOT, check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture
def python(folder, installed):
    def run(*words):
        env = os.environ | {"PYTHONPATH": str(installed)}
        done = subprocess.run(
            [sys.executable, *words], cwd=folder.root, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_python_examples_run(python, installed):
    where = python("-c", "import driftwatch; print(driftwatch.__path__[0])")
    assert Path(where.strip()) == installed / "driftwatch"
    assert (installed / "driftwatch" / "py.typed").exists()
    blocking, awaited = (
        python("-c", code) for code in re.findall(r"```python\n(.*?)```", PAGE, re.S)
    )
    assert blocking == "1.0 not_run ()\n"
    assert awaited.startswith("next inconclusive -0.")


def test_the_pytest_examples_run(python):
    commands = re.findall(r"^(pytest .*?) +#", PAGE, re.M)
    assert ["6 passed" in python("-m", *each.split()) for each in commands] == [True, True]
