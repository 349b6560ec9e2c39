"""As in a pod: a read-only checkout behind git-sync's link, and a target behind OAuth."""

import base64
import os
import shutil
from itertools import count

from aiohttp import web

from tests.support.chat_server import ChatServer
from tests.support.programs import find_program
from tests.support.projects import COMMAND, Folder, numbered_cases, wait_for


def behind_oauth(server):
    """Gives the set of good tokens."""
    tokens, numbers = set(), count()
    credentials = "Basic " + base64.b64encode(b"driftwatch:client-secret").decode()

    async def answer(request):
        given = request.headers.get("Authorization", "")
        if request.path == "/token" and given == credentials:
            tokens.add(token := f"token-{next(numbers)}")
            return web.json_response({"access_token": token, "expires_in": 3600})
        if request.path == "/ask" and given.removeprefix("Bearer ") in tokens:
            return web.json_response({"answer": "right"})
        return web.Response(status=401)

    server.raw = answer
    return tokens


def read_only(folder):
    """A command's prefix. File modes would not do, since root ignores them."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    script = 'mount --bind -o ro "$0" "$0" && cd "$0" && exec "$@"'
    return [find_program("unshare"), *as_root, "--mount", "sh", "-c", script, str(folder)]


def commit(git, files):
    """As git-sync does it: a new tree, a swap of the link, and the old tree removed."""
    old = (git / "current").resolve()
    new = shutil.copytree(old, old.with_name(f"{old.name}+"))
    shutil.copytree(files, new, dirs_exist_ok=True)
    (git / "next").symlink_to(new.relative_to(git))
    (git / "next").replace(git / "current")
    shutil.rmtree(old)


def test_the_daemon_runs_and_output_gives_files_that_work_once_committed(tmp_path):
    git, secrets = tmp_path / "git", tmp_path / "secrets"
    tree = git / ".worktrees" / "first"
    secrets.mkdir()
    (secrets / "client").write_text("client-secret\n")
    with ChatServer() as server:
        tokens = behind_oauth(server)
        oauth = {"token_url": f"{server.origin}/token", "client_id": "driftwatch"}
        project = Folder(tmp_path / "tx", server, [])
        project.watch |= {
            "target": {
                "kind": "http",
                "url": f"{server.origin}/ask",
                "auth": {"oauth2": oauth | {"client_secret_file": str(secrets / "client")}},
                "reply": {"text": "$.answer"},
            },
            "cases": ["cases/"],
            "holdout": {"key_file": str(secrets / "holdout.key")},
            "schedule": {"full": "@every 1s", "holdout": "@every 1s"},
        }
        (tree / "cases").mkdir(parents=True)
        project.path = tree / "driftwatch.yaml"
        project.save()
        project.write_cases(numbered_cases(5), tree / "cases" / "tuned.jsonl")
        project.write_cases(numbered_cases(4, start=100), "unseen.jsonl")
        (git / "current").symlink_to(tree.relative_to(git))
        project.env = {
            "DRIFTWATCH_CONFIG": str(git / "current" / "driftwatch.yaml"),
            "DRIFTWATCH_STORE": f"sqlite:///{tmp_path}/store/driftwatch.db",
        }
        project.run("holdout", "keygen")
        project.run("holdout", "seal", "unseen.jsonl")

        project.command = [*read_only(git), *COMMAND]
        promote = ("holdout", "promote", "--reason", "to study it")
        for refused in (project.record(status=2), project.run(*promote, status=2)):
            assert "Read-only file system" in refused.stderr
            assert "--output" in refused.stderr

        def passed(tier):
            runs = project.json("runs", "--tier", tier, "--limit", 5)["runs"]
            return next((run["passed"] for run in runs if run["verdict"]), None)

        with project.serving() as daemon:
            wait_for(lambda: daemon.metric("pass_ratio", tier="holdout") == 1)
            assert daemon.metric("unbaselined_cases") == 5
            tokens.clear()

            project.record("--output", tmp_path / "baseline")
            commit(git, tmp_path / "baseline")
            wait_for(lambda: daemon.metric("unbaselined_cases") == 0)
            assert daemon.metric("baseline_pass_ratio", tier="full") == 1

            project.run(*promote, "--output", tmp_path / "promotion")
            commit(git, tmp_path / "promotion")
            wait_for(lambda: daemon.metric("unbaselined_cases") == 1)
            wait_for(lambda: (passed("full"), passed("holdout")) == (6 * 3, 3 * 3))

            project.record("--only-new", "--output", tmp_path / "addition")
            commit(git, tmp_path / "addition")
            wait_for(lambda: daemon.metric("unbaselined_cases") == 0)
            project.run("validate", "--require-baseline")
            assert project.json("incidents", "list")["incidents"] == []
            assert daemon.metric("reload_failed") == 0
