"""Kill the daemon at random moments, and check that no stored run, label or page is lost.

    python bench/crashes.py sqlite [KILLS]        1,000 kills of `serve`
    python bench/crashes.py postgresql [KILLS]    200 of `serve --no-worker` and its two workers

Before every 25th kill the store runs out of space. Before every 10th, PostgreSQL is restarted, by
turns cleanly and as in a crash. SIGTERM ends it early, with the figures so far. The exit status
is 1 where anything was lost. Linux only.
"""

import json
import random
import signal
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPRedirectHandler, ProxyHandler, build_opener

from crash_ledger import Ledger
from crash_rig import CASES, Process, StandIns, limit_file_size, warm_up, write_project
from rig import BEARER, Targets, postgres

FULL_EVERY, RESTART_EVERY = 25, 10
PATIENCE_SECONDS = 180


class NoRedirect(HTTPRedirectHandler):
    def redirect_request(self, *_):
        return None


class Trial:
    def __init__(self, folder, stand_ins, cluster):
        self.folder, self.stand_ins, self.cluster = folder, stand_ins, cluster
        address = cluster.new_database() if cluster else f"sqlite:///{folder}/store.db"
        self.url = write_project(folder, stand_ins.origin, address)
        self.ledger = Ledger(address, folder)
        self.chance, self.faults = random.Random(17), Counter()
        self.processes, self.labels_sent = [], 0
        self.client = build_opener(ProxyHandler({}), NoRedirect)
        self.client.addheaders += BEARER.items()

    def start(self):
        commands = ["serve --no-worker", "worker", "worker"] if self.cluster else ["serve"]
        self.processes = [Process(self.folder, words, self.ledger.log) for words in commands]
        # The time to a kill is counted in CPU time, so that a busy machine does not make every
        # kill an early one. The longest is what a start and its first three runs take.
        self.wait(lambda: self.ledger.events["run_finished"] >= 3)
        self.longest_life = self.cpu_seconds() / len(self.processes)

    def cpu_seconds(self):
        return sum(process.cpu_seconds() for process in self.processes)

    def wait(self, done, *, pause=0.01):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not done():
            if time.monotonic() > deadline:
                sys.exit(f"no progress in {PATIENCE_SECONDS} s: {dict(self.ledger.events)}")
            time.sleep(pause)
            for place, process in enumerate(self.processes):
                if process.has_exited():  # as it does if the store is away when it starts
                    self.faults["exits at a start, with the store away"] += 1
                    self.processes[place] = process.again()

    def wait_for(self, event, count=1):
        seen = self.ledger.events[event]
        self.wait(lambda: self.ledger.events[event] >= seen + count)

    def kill_one(self, *, may_wait):
        # The model breaks whenever no incident is open, so that pages are sent all along.
        self.stand_ins.set_broken(not self.ledger.has_open_incident())
        if may_wait and self.chance.random() < 0.6:  # or else most kills would land in a start
            self.wait_for("run_finished")
        life, before = self.chance.uniform(0, self.longest_life), self.cpu_seconds()
        self.wait(lambda: not 0 <= self.cpu_seconds() - before < life)
        if not (self.chance.random() < 0.3 and self.label()):
            time.sleep(self.chance.uniform(0, 0.03))  # so that kills also land in waits for I/O
        place = self.chance.randrange(len(self.processes))
        victim = self.processes[place]
        victim.kill()
        self.faults[f"kills of `{victim.words}`"] += 1
        self.ledger.check_recent()
        if self.cluster:
            self.ledger.expire_leases(of_worker=victim.words == "worker")
        self.processes[place] = victim.again()

    def label(self):
        """Give a label as a browser does. Gives the HTTP status, or None if nothing listens."""
        self.labels_sent += 1
        name = f"labeller {self.labels_sent}"
        form = {"item": "item", "criterion": "correct", "label": "pass", "name": name}
        try:
            self.client.open(f"{self.url}/watches/judged/labels", urlencode(form).encode(), 60)
        except HTTPError as answer:
            if answer.code == 303:
                self.ledger.labels_accepted.add(name)
            return answer.code
        except OSError:
            return None

    def run_out_of_space(self):
        """No file of the store may be written past a random point, until the daemon has failed."""
        self.wait_for("run_finished")
        limit = self.chance.randrange(200_000)
        if self.cluster:
            self.cluster.limit_file_size(limit)
        else:
            limit_file_size(self.processes[0].pid, limit)
        self.wait_for("store_failed")
        self.label()
        self.faults["times out of space"] += 1
        if self.cluster:
            self.cluster.crash()
            self.cluster.start()
            self.wait_for("run_finished")
        elif self.chance.random() < 0.5:  # or else it is killed while the store is full
            limit_file_size(self.processes[0].pid, None)
            self.wait_for("run_finished")

    def restart_database(self, *, crash):
        self.cluster.crash() if crash else self.cluster.stop()
        self.label()
        self.cluster.start()
        self.faults["crashes of PostgreSQL" if crash else "restarts of PostgreSQL"] += 1
        self.wait_for("run_finished")

    def finish(self):
        """Leave it in peace until it has paged once more and has sent everything."""
        self.stand_ins.set_broken(True)
        self.wait_for("run_finished", 2)
        self.wait(lambda: self.ledger.has_open_incident() and self.ledger.all_sent(), pause=0.2)
        while self.processes:
            self.processes.pop().stop()

    def close(self):
        for process in self.processes:
            process.kill()


def main(kind="sqlite", kills=None):
    kills = int(kills or {"sqlite": 1000, "postgresql": 200}[kind])
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        stand_ins = stack.enter_context(StandIns(folder))
        warm_up(folder / "warm-up", stand_ins, with_postgres=kind == "postgresql")
        cluster = stack.enter_context(postgres()) if kind == "postgresql" else None
        trial = Trial(folder, stand_ins, cluster)
        stack.callback(trial.close)
        trial.start()
        print(f"each life takes up to {trial.longest_life:.2f} s of CPU", flush=True)
        stop_asked = []
        signal.signal(signal.SIGTERM, lambda *_: stop_asked.append(True))
        for number in range(1, kills + 1):
            if number % FULL_EVERY == 0:
                trial.run_out_of_space()
            elif cluster and number % RESTART_EVERY == 0:
                trial.restart_database(crash=number % (2 * RESTART_EVERY) == 0)
            trial.kill_one(may_wait=number % FULL_EVERY != 0)  # a full store finishes no run
            if number % FULL_EVERY == 0:
                print(number, json.dumps(trial.ledger.summary()), flush=True)
            if stop_asked:
                break
        trial.finish()
        figures, losses = trial.ledger.audit(stand_ins.received(), CASES)
    for what, count in {**trial.faults, **figures}.items():
        print(f"{what}: {count:,}")
    targets = Targets()
    targets.at_least("kills", number, kills)
    for what, count in losses.items():
        targets.at_most(what, count, 0)
    return targets.missed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
