"""What the speed benchmarks share: the server, a project, and whole-process figures."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
DRIFTWATCH = str(Path(sys.executable).with_name("driftwatch"))
REPEATS, CONCURRENCY = 3, 32
TOKEN = "a-token-for-benchmarks"
KEY = "sk-0123456789abcdef0123"  # shaped like a real one, so that each reply is searched for it
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def get(url):
    with urllib.request.urlopen(
        urllib.request.Request(url, headers=BEARER), timeout=60
    ) as response:
        return response.read().decode()


@contextmanager
def running(command, ready_url, **options):
    process = subprocess.Popen(command, **options)
    try:
        for _ in range(1200):
            try:
                get(ready_url)
                break
            except OSError:
                if process.poll() is not None:
                    raise
                time.sleep(0.05)
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def chat_server(delay):
    """Gives its origin."""
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    with running([sys.executable, HERE / "chat.py", str(port), str(delay)], f"{origin}/calls"):
        yield origin


def postgres():
    """A cluster of its own, as the tests make one, but with PostgreSQL's default durability."""
    sys.path.append(str(HERE.parent))
    from tests.support import postgres

    return postgres.postgres(fsync="on", shared_buffers="128MB")


def write_project(folder, origin, cases, *, kind="openai", smoke=0, store=None, **watch):
    """Gives the address at which its daemon would listen."""
    rows = (
        {
            "case_id": f"case-{n}",
            "category": f"category-{n % 6}",
            "smoke": n < smoke,
            "input": f"Question number {n}?",
            "checks": [{"contains": "42"}],
        }
        for n in range(cases)
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "cases.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    model = "openai/stand-in" if kind == "litellm" else "stand-in"
    target = {"kind": kind, "base_url": f"{origin}/v1", "model": model, "api_key": KEY}
    watch |= {"target": target, "cases": ["cases.jsonl"], "concurrency": CONCURRENCY}
    listen = f"127.0.0.1:{free_port()}"
    config = {"listen": listen, "web": {"token": TOKEN}, "watches": {"bench": watch}}
    config |= {"store": store} if store else {}
    (folder / "driftwatch.yaml").write_text(json.dumps(config))
    return f"http://{listen}"


def whole_process(command, folder, env=None):
    """Seconds from start to exit, peak resident MiB, and seconds of CPU."""
    with (folder / "output.txt").open("w") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | (env or {}), stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed:\n{(folder / 'output.txt').read_text()[-2000:]}")
    return seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime


@contextmanager
def daemon(folder, url):
    with (
        (folder / "log").open("w") as log,
        running([DRIFTWATCH, "serve"], f"{url}/readyz", cwd=folder, stderr=log) as process,
    ):
        yield Path(f"/proc/{process.pid}")


def finished_runs(folder):
    return (folder / "log").read_text().count('"run_finished"')


def wait_for_runs(folder, count):
    while finished_runs(folder) < count:
        time.sleep(0.2)


def resident_mib(proc):
    return int((proc / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def cpu_seconds(proc):
    fields = (proc / "stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def milliseconds(work):
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


class Targets:
    """Prints each figure beside its target, and remembers a miss for the exit status."""

    def __init__(self):
        self.missed = False

    def at_most(self, what, value, limit, unit=""):
        self._say(what, value, f"at most {limit:g}", unit, value <= limit)

    def at_least(self, what, value, limit, unit=""):
        self._say(what, value, f"at least {limit:g}", unit, value >= limit)

    def _say(self, what, value, target, unit, met):
        self.missed |= not met
        shown = f"{value:.3g}" if value < 1000 else f"{value:.0f}"
        print(f"{what}: {shown}{unit} ({target}{unit}){'' if met else '  MISSED'}", flush=True)
