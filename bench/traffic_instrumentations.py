"""Whether real instrumentations give the same conversations as the service's own log.

    python bench/traffic_instrumentations.py PYTHON...

Each PYTHON has openai, opentelemetry-sdk, opentelemetry-exporter-otlp-proto-http and some of the
instrumentations below. The two official ones need environments of their own, and openai-v2 2.4b0
also needs httpx and `opentelemetry-util-genai<0.5`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import rig

sys.path.append(str(rig.HERE.parent))
from tests.support.chat_server import ChatServer

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
LATEST = {"OTEL_SEMCONV_STABILITY_OPT_IN": "gen_ai_latest_experimental"}
SETUPS = [
    ("opentelemetry.instrumentation.genai.openai", {CAPTURE: "span_only"}),
    ("opentelemetry.instrumentation.openai_v2", {CAPTURE: "true"}),
    ("opentelemetry.instrumentation.openai_v2", {CAPTURE: "span_only"} | LATEST),
    ("opentelemetry.instrumentation.openai_v2", {CAPTURE: "event_only"} | LATEST),
    ("opentelemetry.instrumentation.openai", {}),  # OpenLLMetry
    ("openinference.instrumentation.openai", {}),
]
TOKEN = "a-token-for-the-benchmark"


def answer(prompt):
    return f"A long and full answer, number {hash(prompt) % 997}" if prompt[:2] == "Qu" else "ok"


def conversations(folder):
    lines = subprocess.check_output([rig.DRIFTWATCH, "traffic", "export"], cwd=folder).splitlines()
    return sorted(json.dumps(json.loads(line)["messages"]) for line in lines)


def differing(python, module, settings, root, model):
    sent, logged, off = root / "sent", root / "logged", dict.fromkeys(("smoke", "full"))
    url = rig.write_project(sent, model.url, 1, traffic={"otlp": {"token": TOKEN}}, schedule=off)
    rig.write_project(logged, model.url, 1)
    exporter = {
        "PYTHONWARNINGS": "ignore",
        "OTEL_EXPORTER_OTLP_ENDPOINT": url,
        "OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{TOKEN}",
    }
    service = [python, rig.HERE / "contenders/instrumented.py", module, model.url, root / "log"]
    quiet = {"cwd": sent, "stderr": subprocess.DEVNULL}
    with rig.running([rig.DRIFTWATCH, "serve"], f"{url}/readyz", **quiet):
        subprocess.run(service, env=os.environ | exporter | settings, check=True)
    rig.whole_process([rig.DRIFTWATCH, "traffic", "add", root / "log"], logged)
    expected, found = conversations(logged), conversations(sent)
    assert len(expected) == 12
    return {*found} ^ {*expected}


if __name__ == "__main__":
    targets = rig.Targets()
    for module, settings in SETUPS:
        probe = ["-c", f"import importlib.util as u; assert u.find_spec({module!r})"]
        having = (
            p
            for p in sys.argv[1:]
            if not subprocess.run([p, *probe], capture_output=True).returncode
        )
        if not (python := next(having, None)):
            sys.exit(f"no PYTHON has {module}")
        with tempfile.TemporaryDirectory() as scratch, ChatServer(answer) as model:
            wrong = differing(python, module, settings, Path(scratch), model)
        targets.at_most(f"{module} {settings.get(CAPTURE, '')}: of 12, differing", len(wrong), 0)
        print(*sorted(wrong)[:4], sep="\n", end="")
    sys.exit(targets.missed)
