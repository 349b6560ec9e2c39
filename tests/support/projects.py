"""A project on disk, and the real command run against it."""

import json
import time
import urllib.request
from contextlib import contextmanager
from functools import cache

from prometheus_client.parser import text_string_to_metric_families

from tests.support.commands import COMMAND, run_command, start_command
from tests.support.programs import free_port

__all__ = ["COMMAND", "Folder", "Served", "numbered_cases", "wait_for"]


def numbered_cases(count, category="default", smoke=0, start=0):
    """Cases `q0`, `q1`... whose input is their id, and which pass on the reply `right`."""
    return [
        {
            "case_id": f"q{n}",
            "category": category,
            "input": f"q{n}",
            "expected": "right",
            "smoke": n - start < smoke,
        }
        for n in range(start, start + count)
    ]


def wait_for(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return value


class Folder:
    """One watch, `bot`, on a chat server. Change `watch` or `config`, then `save()`."""

    command = None  # set it to COMMAND where each command needs a new Python process

    def __init__(self, root, server, cases, **watch):
        self.root = root
        self.path = root / "driftwatch.yaml"
        target = {"kind": "openai", "base_url": server.url, "model": "model", "retries": 0}
        self.watch = {"target": target, "cases": ["cases.jsonl"], **watch}
        self.config = {"listen": f"127.0.0.1:{free_port()}", "watches": {"bot": self.watch}}
        self.env = {}
        root.mkdir(parents=True, exist_ok=True)
        self.write_cases(cases)
        self.save()

    @classmethod
    def of(cls, root):
        """A project that is on disk already."""
        found = cls.__new__(cls)
        found.root, found.config = root, {"listen": f"127.0.0.1:{free_port()}"}
        found.env = {"DRIFTWATCH_LISTEN": found.config["listen"]}
        return found

    def save(self):
        self.path.write_text(json.dumps(self.config, indent=1))

    def write_cases(self, cases, name="cases.jsonl"):
        (self.root / name).write_text("".join(json.dumps(case) + "\n" for case in cases))

    def run(self, *words, status=0, stdin=None):
        done = run_command(list(map(str, words)), self.root, self.env, stdin, self.command)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *words, status=0):
        return json.loads(self.run(*words, "--json", status=status).stdout)

    def record(self, *words, status=0):
        approval = ("--approved-by", "on-call", "--reason", "a test")
        return self.run("baseline", "record", *approval, *words, status=status)

    @contextmanager
    def serving(self):
        log = self.root / "serve.log"
        process = start_command(["serve"], self.root, self.env, log, command=self.command)
        daemon = Served(process, f"http://{self.config['listen']}", log, self)
        try:
            wait_for(daemon.ready)
            yield daemon
        finally:
            process.terminate()
            process.wait(30)


class Served:
    def __init__(self, process, url, log, folder):
        self.process = process
        self.url = url
        self.log = log
        self.token = cache(lambda: folder.run("login", "--token").stdout.strip())

    def get(self, path):
        with urllib.request.urlopen(self._request(path), timeout=30) as response:
            return response.read().decode()

    def post(self, path):
        with urllib.request.urlopen(self._request(path), b"", timeout=30) as response:
            return response.read().decode()

    def _request(self, path):
        is_probe = path in ("/metrics", "/healthz", "/readyz")
        headers = {} if is_probe else {"Authorization": f"Bearer {self.token()}"}
        return urllib.request.Request(self.url + path, headers=headers)

    def ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.get("/readyz")
        except OSError:
            return None

    def metric(self, name, **labels):
        """The value of the first sample with these labels; None where it is absent."""
        for family in text_string_to_metric_families(self.get("/metrics")):
            for sample in family.samples:
                if sample.name == f"driftwatch_{name}" and labels.items() <= sample.labels.items():
                    return sample.value
        return None

    def events(self, name):
        """The log's entries of that name. Every line of it must be JSON."""
        whole_lines = self.log.read_text().split("\n")[:-1]
        return [entry for entry in map(json.loads, whole_lines) if entry["event"] == name]
