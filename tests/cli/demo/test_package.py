import subprocess
import zipfile
from pathlib import Path

from tests.support.programs import find_program

ROOT = Path(__file__).parents[3]


def test_a_wheel_built_from_the_source_archive_has_all_that_demo_and_init_read(tmp_path):
    """The build tool passes over a folder that it has seen through a link in examples/."""
    uv = find_program("uv", also_in=[ROOT / ".tools/uv/bin"])
    subprocess.run([uv, "build", "--quiet", "--out-dir", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    needed = {
        path.relative_to(ROOT / "src").as_posix()
        for path in (ROOT / "src/driftwatch/cli/demo").rglob("*")
        if path.is_file() and not {"__pycache__", ".driftwatch"} & set(path.parts)
    }
    with zipfile.ZipFile(wheel) as archive:
        assert needed - set(archive.namelist()) == set()
