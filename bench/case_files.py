"""The memory and time that loading a large case file adds, by its format and what fills it.

    python bench/case_files.py [SHAPE.FORMAT ...]

Each file is just over 10 MB unpacked, where the ratio is worst, and is loaded by a fresh process as
`serve` loads it. Exits 1 if one adds more than ten times its size.
"""

import csv
import json
import subprocess
import sys
import tempfile
import zipfile
from itertools import count
from pathlib import Path

import xlsxwriter
from rig import Targets

SIZE = 10.2e6
QUESTION = "How long do I have to return order {}, if I have opened the box and lost the receipt? "
SHAPES = {
    "short": lambda n: {"input": QUESTION.format(n)[:66], "expected": f"{n} days"},
    "usual": lambda n: {
        "category": f"topic-{n % 9}",
        "input": QUESTION.format(n) * 2,
        "checks": [{"contains": f"{n} days"}, {"not_contains": "sorry"}, {"max_length": 400}],
        "tags": ["returns", "eu"],
    },
    "turns": lambda n: {
        "turns": [{"input": QUESTION.format(n), "expected": f"{t} days"} for t in range(5)]
    },
    "numbers": lambda n: {"input": "?", "expected": "a", "metadata": {"v": [1] * 190_000}},
    "lists": lambda n: {"input": "?", "expected": "a", "metadata": {"v": [[]] * 190_000}},
    "checks": lambda n: {"input": "?", "checks": [{"contains": f"{n}-{c}"} for c in range(50)]},
    "records": lambda n: {
        "input": {"rows": [{"id": row, "name": f"n{row}"} for row in range(20_000)]},
        "expected": "a",
    },
}
DEFAULT = [
    *("usual.jsonl", "usual.json", "usual.yaml", "usual.csv", "usual.xlsx"),
    *("short.json", "turns.json", "numbers.json", "lists.json", "records.json", "checks.json"),
]
LOAD = """
import pathlib, re, sys, time
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
def memory(name):
    return 1024 * int(re.search(name + r":\\s+(\\d+)", open("/proc/self/status").read())[1])
project = load_project(pathlib.Path("driftwatch.yaml"))
before, started = memory("VmRSS"), time.process_time()
load_watch(project, None)
print(memory("VmHWM") - before, time.process_time() - started)
"""


def cases_of(shape):
    size = 0
    for n in count():
        case = {"id": f"c{n}"} | SHAPES[shape](n)
        yield case
        if (size := size + len(json.dumps(case))) > SIZE:
            return


def write(path, cases):
    """Gives its unpacked size."""
    rows = [[v if isinstance(v, str) else json.dumps(v) for v in case.values()] for case in cases]
    rows.insert(0, list(cases[0]))
    match path.suffix:
        case ".json":
            path.write_text(json.dumps(cases))
        case ".jsonl":
            path.write_text("\n".join(map(json.dumps, cases)))
        case ".yaml":
            fields = ([f"{k}: {json.dumps(v)}\n" for k, v in case.items()] for case in cases)
            path.write_text("".join("- " + "  ".join(lines) for lines in fields))
        case ".csv":
            with path.open("w", newline="") as file:
                csv.writer(file).writerows(rows)
        case ".xlsx":
            with xlsxwriter.Workbook(path) as book:
                sheet = book.add_worksheet()
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            with zipfile.ZipFile(path) as archive:
                return sum(member.file_size for member in archive.infolist())
    return path.stat().st_size


def main():
    targets = Targets()
    for name in sys.argv[1:] or DEFAULT:
        with tempfile.TemporaryDirectory() as folder:
            cases = list(cases_of(Path(name).stem))
            size = write(Path(folder, name), cases)
            watch = {"cases": [name], "target": {"kind": "openai", "model": "m"}}
            Path(folder, "driftwatch.yaml").write_text(json.dumps({"watches": {"bench": watch}}))
            said = subprocess.check_output([sys.executable, "-c", LOAD], cwd=folder)
        added, seconds = map(float, said.split())
        what = f"{name}, {len(cases):,} cases, {size / 1e6:.1f} MB, {seconds:.1f} s of CPU"
        targets.at_most(what, added / size, 10, " times its size")
    sys.exit(targets.missed)


if __name__ == "__main__":
    main()
