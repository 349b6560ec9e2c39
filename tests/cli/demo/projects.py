"""A project that `init` wrote, and the real command run in it."""

import re

from tests.support.programs import free_port
from tests.support.projects import Folder


class Example(Folder):
    def __init__(self, root, template):
        self.root, self.path = root, root / "driftwatch.yaml"
        self.config = {"listen": f"127.0.0.1:{free_port()}"}
        self.env = {"DRIFTWATCH_LISTEN": self.config["listen"], "STAND_IN_FAULT": ""}
        self.run("init", "--template", template)

    def edit(self, old, new, file="driftwatch.yaml"):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new))

    def use_the_real_one(self, comment, drop, keep):
        """Do as the comment says: drop the lines below it, and uncomment those that follow."""
        lines = self.path.read_text().splitlines()
        start = next(at for at, line in enumerate(lines) if comment in line) + 1
        real = [re.sub("# ", "", line, count=1) for line in lines[start + drop :][:keep]]
        lines[start : start + drop + keep] = real
        self.path.write_text("\n".join(lines) + "\n")


def reasons(report):
    return " | ".join(f"{reason['code']}: {reason['message']}" for reason in report["reasons"])


def attempts(report, case_id):
    (case,) = (case for case in report["cases"] if case["case_id"] == case_id)
    return [(attempt["outcome"], attempt["extra"]) for attempt in case["attempts"]]
