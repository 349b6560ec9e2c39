"""One run of 1,000 cases, three attempts each, side by side with a bare loop and with other tools.

    python bench/throughput.py [--peers DIR] [--rounds N] [--kinds KIND...] [--quick]

DIR holds `venv/`, with pydantic-evals, inspect_ai and openai. If it has `node_modules/`, promptfoo
is timed too. It posts telemetry even when told not to, so then run with no network but loopback:

    unshare -n sh -c 'ip link set lo up && python bench/throughput.py --peers DIR'

The exit status is 1 where a figure misses its target.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from rig import (
    CONCURRENCY,
    DRIFTWATCH,
    HERE,
    REPEATS,
    Targets,
    chat_server,
    get,
    whole_process,
    write_project,
)

CASES = 1000
DIRECT_KINDS = ("openai", "responses", "anthropic", "gemini")
KINDS = (*DIRECT_KINDS, "litellm")
WITH_BASELINE = "openai, with a baseline"  # comparing with one also loads NumPy
SCRIPTS = {"pydantic-evals": "with_pydantic_evals.py", "inspect_ai": "with_inspect.py"}


def command_for(name, folder, origin, peers):
    if name in (*KINDS, WITH_BASELINE):
        return [DRIFTWATCH, "run"]
    if name != "promptfoo":
        python = peers / "venv/bin/python" if name in SCRIPTS else sys.executable
        script = HERE / "contenders" / SCRIPTS.get(name, "bare.py")
        return [python, script, origin, str(REPEATS), str(CONCURRENCY)]
    rows = map(json.loads, (folder / "cases.jsonl").read_text().splitlines())
    provider = {"apiBaseUrl": f"{origin}/v1", "apiKey": "none"}
    config = {
        "prompts": ["{{input}}"],
        "providers": [{"id": "openai:chat:stand-in", "config": provider}],
        "defaultTest": {"assert": [{"type": "contains", "value": "42"}]},
        "tests": [{"vars": {"input": row["input"]}} for row in rows],
    }
    (folder / "promptfooconfig.json").write_text(json.dumps(config))
    flags = f"--no-cache --no-table --no-progress-bar --repeat {REPEATS} -j {CONCURRENCY}"
    return [peers / "node_modules/.bin/promptfoo", "eval", *flags.split()]


def once(name, origin, cases, peers):
    """In a new folder, as in CI, so that making the store counts too."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_project(folder, origin, cases, kind=name if name in KINDS else "openai")
        if name == WITH_BASELINE:
            approval = ["--repeats", "1", "--approved-by", "bench", "--reason", "bench"]
            whole_process([DRIFTWATCH, "baseline", "record", *approval], folder)
            shutil.rmtree(folder / ".driftwatch")
        env = {"PROMPTFOO_CONFIG_DIR": scratch, "PROMPTFOO_DISABLE_TELEMETRY": "1"}
        env |= {"PROMPTFOO_DISABLE_UPDATE": "1"}
        before = int(get(f"{origin}/calls"))
        figures = whole_process(command_for(name, folder, origin, peers), folder, env)
    if (calls := int(get(f"{origin}/calls")) - before) != cases * REPEATS:
        sys.exit(f"{name} made {calls} calls, not {cases * REPEATS}")
    return figures


def measure(names, delay, rounds, peers, cases=CASES):
    """Median seconds, MiB and CPU seconds by name. They take turns, so all share any noise."""
    with chat_server(delay) as origin:
        found = {name: [] for name in names}
        for _ in range(rounds):
            for name in names:
                # Slow replies, or much work, make one run steady enough.
                if not found[name] or not (delay or found[name][0][2] > 6):
                    found[name].append(once(name, origin, cases, peers))
    return {name: [*map(median, zip(*runs, strict=True))] for name, runs in found.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peers", type=lambda text: Path(text).resolve())
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--quick", action="store_true", help="only 1,000 cases, instant replies")
    asked = parser.parse_args()
    ours = ["bare loop", *asked.kinds, WITH_BASELINE]
    peers = [*SCRIPTS] if asked.peers else []
    if asked.peers and (asked.peers / "node_modules").is_dir():
        peers.append("promptfoo")
    instant = measure([*ours, *peers], 0, asked.rounds, asked.peers)
    slow = {} if asked.quick else measure(ours, 0.2, asked.rounds, None)

    def against_bare(figures, name, place):
        if name not in figures:
            return ""
        seconds = figures[name][place]
        return f"{seconds:.1f} s, {seconds / figures['bare loop'][place]:.3g}×"

    print("| | instant replies | their CPU time | 200 ms replies | peak memory |\n|" + " --- |" * 5)
    for name, (_, memory, _) in instant.items():
        cells = (against_bare(*each) for each in ((instant, name, 0), (instant, name, 2)))
        print(f"| {name}", *cells, against_bare(slow, name, 0), f"{memory:.0f} MiB |", sep=" | ")

    targets = Targets()
    direct = [kind for kind in asked.kinds if kind in DIRECT_KINDS]
    for kind in direct:
        for what, times, limit in (("instant", instant, 2), ("200 ms", slow, 1.05)):
            if times:
                ratio = times[kind][0] / times["bare loop"][0]
                targets.at_most(f"{kind}, {what}, against the bare loop", ratio, limit, "×")
    for name in (*direct, WITH_BASELINE):
        targets.at_most(f"{name}, peak memory", instant[name][1], 90, " MiB")
    for kind in direct[:1]:
        seconds, memory, _ = instant[kind]
        if asked.peers:
            fastest = min(instant[name][0] for name in peers)
            targets.at_least(f"{kind}, faster than the fastest peer", fastest / seconds, 3, "×")
        if not asked.quick:
            large = measure([kind], 0, asked.rounds, None, 10 * CASES)[kind]
            targets.at_most(f"{kind}, ten times the cases, time", large[0] / seconds, 11, "×")
            targets.at_most(f"{kind}, ten times the cases, memory", large[1] / memory, 2, "×")
    return targets.missed


if __name__ == "__main__":
    sys.exit(main())
