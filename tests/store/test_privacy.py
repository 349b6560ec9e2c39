import os
import stat

from driftwatch.store.database import Store

ADDRESS = "sqlite:///.driftwatch/driftwatch.db"


def modes(root):
    folder = root / ".driftwatch"
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}


def test_only_its_owner_can_read_a_store_whether_it_is_new_or_was_left_open(tmp_path):
    files = {f"driftwatch.db{suffix}": 0o600 for suffix in ("", "-wal", "-shm")}
    umask = os.umask(0o022)
    try:
        with Store(ADDRESS, tmp_path):
            assert modes(tmp_path) == {".driftwatch": 0o700, **files}
            for path in tmp_path.rglob("*"):
                path.chmod(0o755 if path.is_dir() else 0o644)
            with Store(ADDRESS, tmp_path):
                assert modes(tmp_path) == {".driftwatch": 0o700, **files}
    finally:
        os.umask(umask)


def test_a_folder_that_the_store_only_lives_in_keeps_its_mode(tmp_path):
    tmp_path.chmod(0o755)
    with Store("sqlite:///store.db", tmp_path):
        assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o755
