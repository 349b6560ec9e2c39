"""Taking traffic in: a large log, a flood of spans, kills, and bodies past the limit.

python bench/traffic_intake.py log [LINES] | spans | kills [postgresql] | limits | idle SOURCE
"""

import asyncio
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import rig
from sqlalchemy import create_engine, text

sys.path.append(str(rig.HERE.parent))
from tests.support.slack_server import SlackServer
from tests.support.traffic import batch, lines, model_call

TOKEN = "a-token-for-the-benchmark"
HEADERS = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/x-protobuf"}
TRAFFIC = {"files": ["app.jsonl"], "otlp": {"token": TOKEN}}
WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in "aeiou" for c in ("n", "lt", "rry", "sing")]
SERVE = [rig.DRIFTWATCH, "serve"]


def sentence(draw, words):
    personal = [f"u{draw.randrange(10**6)}@mail.org"] * (draw.random() < 0.05)
    return " ".join([*draw.choices(WORDS, k=words), str(draw.randrange(10**4)), *personal])


def log_lines(numbers, days=3, draw=random.Random(1)):  # noqa: B008
    start, step = time.time() - days * 86400, days * 86400 / len(numbers)
    for place, number in enumerate(numbers):
        record = {"id": f"r{number}", "time": start + place * step, "user": f"u-{number % 9973}"}
        record |= {"input": sentence(draw, 12), "output": sentence(draw, 35)}
        yield lines([record | ({"feedback": "down"} if number % 50 == 0 else {})])


def spans(first, count, draw=random.Random(2)):  # noqa: B008
    """Each is a model call and a conversation of its own, which is the costliest kind."""
    from google.protobuf.json_format import ParseDict
    from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

    made = [
        model_call(first + n, 1, [sentence(draw, 12)], sentence(draw, 35)) for n in range(count)
    ]
    return ParseDict(batch(made), TracesData()).SerializeToString()


def counted(folder, store=None):
    url = (store or f"sqlite:///{folder}/.driftwatch/driftwatch.db").replace("ql:", "ql+psycopg:")
    engine = create_engine(url)
    with engine.connect() as connection:
        total = connection.scalar(text("SELECT sum(conversations) FROM traffic_counts"))
    engine.dispose()
    return total or 0


def large_log(root, targets, size="1000000"):
    figures = []
    for count in (int(size) // 10, int(size)):
        folder = root / str(count)
        rig.write_project(folder, "http://127.0.0.1:1", 100)
        with (folder / "app.jsonl").open("w") as log:
            log.writelines(log_lines(range(count)))
        wall, memory, cpu = rig.whole_process(
            [rig.DRIFTWATCH, "traffic", "add", "app.jsonl"], folder
        )
        figures.append((cpu, memory))
        stored = sum(p.stat().st_size for p in (folder / ".driftwatch").iterdir()) / 2**20
        print(
            f"{count:,} lines: {wall:.0f} s, {figures[-1][0]:.0f} s of CPU, {memory:.0f} MiB",
            end="",
        )
        print(f"; the store takes {stored:.0f} MiB")
        assert counted(folder) == count
    (small_seconds, small_memory), (seconds, memory) = figures
    targets.at_most("CPU time of the large log", seconds, 120 * int(size) / 10**6, " s")
    targets.at_most("its memory", memory, 200, " MiB")
    targets.at_most("time against a tenth of it", seconds / small_seconds, 11, "x")
    targets.at_most("memory against a tenth of it", memory / small_memory, 1.1, "x")


async def send_all(url, bodies, senders, until=lambda: False):
    """Gives each answer's status. A refused batch is sent again, as an exporter would."""
    statuses, left = [], list(reversed(bodies))

    async def send(client):
        while left and not until():
            body = left.pop()
            async with client.post(f"{url}/v1/traces", data=body, headers=HEADERS) as answer:
                statuses.append(answer.status)
            if answer.status != 200:
                left.append(body)
                await asyncio.sleep(0.2)

    async with aiohttp.ClientSession() as client:
        await asyncio.gather(*(send(client) for _ in range(senders)))
    return statuses


def flood(root, targets):
    """A fall is paged with no traffic, and again while spans come as fast as they are taken."""
    bodies, delays = [spans(n * 512 + 1, 512) for n in range(120)], []
    from tests.support.chat_server import ChatServer

    for name, load in (("idle", []), ("flooded", bodies)):
        folder = root / name
        with ChatServer(lambda _: "42") as model, SlackServer() as slack:
            off = dict.fromkeys(("smoke", "full"))
            origin, drift = model.url.removesuffix("/v1"), {"confirm_after": 0}
            url = rig.write_project(folder, origin, 20, traffic=TRAFFIC, schedule=off, drift=drift)
            config = json.loads((folder / "driftwatch.yaml").read_text())
            config |= {"slack": {"webhook_url": slack.webhook_url}, "web": {"token": TOKEN * 2}}
            (folder / "driftwatch.yaml").write_text(json.dumps(config))
            approval = ("--approved-by", "bench", "--reason", "bench")
            rig.whole_process([rig.DRIFTWATCH, "baseline", "record", *approval], folder)
            with rig.running(
                SERVE, f"{url}/readyz", cwd=folder, stderr=subprocess.DEVNULL
            ) as daemon:
                model.answer = lambda _: "no"
                began = rig.cpu_seconds(proc := Path(f"/proc/{daemon.pid}"))
                delay, statuses, seconds = asyncio.run(page_under(url, slack, load))
                delays.append(delay)
                spent = rig.cpu_seconds(proc) - began
                if load:
                    assert counted(folder) == 512 * len(load)
    print(f"a page took {delays[0]:.2f} s idle and {delays[1]:.2f} s flooded")
    print("answers to 12 senders:", {each: statuses.count(each) for each in set(statuses)})
    print(f"{512 * len(bodies) / spent:,.0f} spans for each second of the daemon's CPU time")
    targets.at_least("spans a second", 512 * len(bodies) / seconds, 2000)
    targets.at_most("the page's delay", delays[1] - delays[0], 2, " s")
    targets.at_most("answers other than 200, 429 and 503", len({*statuses} - {200, 429, 503}), 0)


async def page_under(url, slack, bodies):
    async def paged():
        await asyncio.sleep(2)
        began, headers = time.perf_counter(), {"Authorization": f"Bearer {TOKEN * 2}"}
        async with aiohttp.ClientSession(headers=headers, raise_for_status=True) as client:
            await client.post(f"{url}/api/watches/bench/runs", json={"tier": "full"})
        async with asyncio.timeout(60):
            while "fell" not in json.dumps(slack.messages):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        return time.perf_counter() - began

    began, paging = time.perf_counter(), asyncio.create_task(paged())
    statuses = await send_all(url, bodies, 12)
    seconds = time.perf_counter() - began
    return await paging, statuses, seconds


def kills(root, targets, kind="sqlite"):
    """Each life of the daemon ends by SIGKILL, in the midst of a growing file and of batches."""
    if kind == "postgresql":
        with rig.postgres() as cluster:
            return kill_often(root, targets, cluster.new_database())
    return kill_often(root, targets, None)


def kill_often(folder, targets, store, lives=12):
    off = dict.fromkeys(("smoke", "full"))
    url = rig.write_project(
        folder, "http://127.0.0.1:1", 5, store=store, traffic=TRAFFIC, schedule=off
    )
    unanswered, answered, draw = (
        [spans(n * 200 + 1, 200) for n in range(10 * lives)],
        0,
        random.Random(3),
    )

    async def send(process, seconds):
        nonlocal answered
        if seconds:
            asyncio.get_running_loop().call_later(seconds, process.kill)
        async with aiohttp.ClientSession(headers=HEADERS, raise_for_status=True) as client:
            try:
                while unanswered:
                    await client.post(f"{url}/v1/traces", data=unanswered[-1])
                    unanswered.pop()  # one that was answered is never sent again
                    answered += 200
            except aiohttp.ClientError:
                return

    for life in range(lives + 1):
        with (folder / "app.jsonl").open("a") as log:
            log.writelines(log_lines(range(life * 5000, (life + 1) * 5000)))
        if life % 4 == 3:
            (folder / "app.jsonl").rename(folder / f"app.jsonl.{life}")
        with rig.running(SERVE, f"{url}/readyz", cwd=folder, stderr=subprocess.DEVNULL) as daemon:
            asyncio.run(send(daemon, draw.uniform(0.2, 1.5) if life < lives else 0))
            total, before = (lives + 1) * 5000 + answered, None
            while life == lives and before != (before := counted(folder, store)):
                time.sleep(6)
    print(f"{lives} kills; {total:,} conversations were written or answered")
    targets.at_most("lost or counted twice", abs(counted(folder, store) - total), 0)


def limits(folder, targets):
    off = dict.fromkeys(("smoke", "full"))
    url = rig.write_project(folder, "http://127.0.0.1:1", 5, traffic=TRAFFIC, schedule=off)
    packer = gzip.zlib.compressobj(wbits=31)
    bomb = b"".join([*(packer.compress(bytes(2**24)) for _ in range(64)), packer.flush()])

    async def post():
        async with aiohttp.ClientSession(headers=HEADERS | {"Content-Encoding": "gzip"}) as client:
            return (await client.post(f"{url}/v1/traces", data=bomb)).status

    with rig.running(SERVE, f"{url}/readyz", cwd=folder, stderr=subprocess.DEVNULL) as daemon:
        began = rig.cpu_seconds(proc := Path(f"/proc/{daemon.pid}"))
        assert asyncio.run(post()) == 413
        rig.get(f"{url}/healthz")
        spent = rig.cpu_seconds(proc) - began
        targets.at_most("CPU time to refuse a body that unpacks to 1 GiB", spent, 2, " s")
    (folder / "bomb.gz").write_bytes(bomb)
    began = sum(os.times()[2:4])
    done = subprocess.run([rig.DRIFTWATCH, "traffic", "add", "bomb.gz"], cwd=folder)
    assert done.returncode == 2
    targets.at_most("and to refuse it as a file", sum(os.times()[2:4]) - began, 5, " s")


def idle(folder, targets, earlier_source):
    """A daemon with no traffic, against the `src` folder of a version from before traffic."""
    figures, off = {}, dict.fromkeys(("smoke", "full"))
    for turn in range(10):
        name, source = ("before", earlier_source) if turn % 2 else ("now", rig.HERE.parent / "src")
        url = rig.write_project(folder / name, "http://127.0.0.1:1", 100, schedule=off)
        options = {"cwd": folder / name, "env": os.environ | {"PYTHONPATH": str(source)}}
        serve = [sys.executable, "-m", "driftwatch", "serve"]
        with rig.running(serve, f"{url}/readyz", stderr=subprocess.DEVNULL, **options) as daemon:
            seconds = rig.cpu_seconds(proc := Path(f"/proc/{daemon.pid}"))
            time.sleep(3)
            figures.setdefault(name, []).append((seconds, rig.resident_mib(proc)))
    now, before = ([*map(min, zip(*own, strict=True))] for own in figures.values())
    print(f"before: {before[0]:.2f} s of CPU to start, and {before[1]:.1f} MiB")
    targets.at_most("CPU time to start", now[0], before[0] * 1.05, " s")
    targets.at_most("memory", now[1], before[1] * 1.02, " MiB")


if __name__ == "__main__":
    parts, targets = (
        {"log": large_log, "spans": flood, "kills": kills, "limits": limits, "idle": idle},
        rig.Targets(),
    )
    with tempfile.TemporaryDirectory() as scratch:
        parts[sys.argv[1]](Path(scratch), targets, *sys.argv[2:])
    sys.exit(targets.missed)
