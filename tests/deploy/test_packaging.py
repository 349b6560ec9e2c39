"""The image, Compose, systemd and the GitHub gate, as far as they go with none of their hosts."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from tests.deploy.shipped import DEPLOY, ROOT, checked, yaml
from tests.support.chat_server import ChatServer
from tests.support.projects import Folder, numbered_cases

DOCKERFILE = (ROOT / "Dockerfile").read_text()
WORKFLOW = DEPLOY / "github" / "gate.yml"


def test_the_linters_have_no_objection():
    checked("hadolint", ROOT / "Dockerfile", DEPLOY / "agent.Dockerfile")
    checked("actionlint", WORKFLOW)
    checked("shellcheck", ROOT / ".ci" / "install-servers")


def test_every_file_names_the_image_of_this_version():
    files = (DEPLOY / "compose.yaml", DEPLOY / "agent.Dockerfile", ROOT / "docs" / "deploy.md")
    tags = {tag for f in files for tag in re.findall(r"driftwatch:(\d+\.[\d.]+)", f.read_text())}
    (image,) = yaml(DEPLOY / "kubernetes" / "kustomization.yaml")["images"]
    assert tags == {image["newTag"]} == {version("driftwatch")}


def test_the_health_check_tells_a_running_daemon_from_a_stopped_one(tmp_path):
    written = re.search(r"HEALTHCHECK .* CMD (.*)", DOCKERFILE.replace("\\\n", ""))[1]
    with ChatServer() as server:
        project = Folder(tmp_path, server, numbered_cases(1))
        env = {"DRIFTWATCH_LISTEN": project.config["listen"]}

        def status():
            command = [sys.executable, *json.loads(written)[1:]]
            return subprocess.run(command, env=env, capture_output=True).returncode

        with project.serving():
            assert status() == 0
        assert status() == 1


def test_compose_is_valid_opens_only_loopback_and_joins_its_services_up(tmp_path):
    (tmp_path / ".env").write_text("OPENAI_API_KEY=from-the-project\n")
    env = {"DRIFTWATCH_PROJECT": str(tmp_path), "GRAFANA_PASSWORD": "unused"}
    words = ("--file", DEPLOY / "compose.yaml", "--profile", "alerts", "config", "--format", "json")
    services = json.loads(checked("docker-compose", *words, env=env))["services"]
    assert services["driftwatch"]["environment"] == {"OPENAI_API_KEY": "from-the-project"}
    addresses = set()
    for name, service in services.items():
        (port,) = service["ports"]
        assert port["host_ip"] == "127.0.0.1"
        addresses.add(f"{name}:{port['target']}")
        assert all(Path(v["source"]).exists() for v in service["volumes"] if v["type"] == "bind")
    scraping = (DEPLOY / "prometheus" / "prometheus.yml").read_text()
    assert len(addresses & set(re.findall(r'targets: \["(.+)"\]', scraping))) == 2
    (store,) = (v for v in services["driftwatch"]["volumes"] if v["type"] == "volume")
    assert f"DRIFTWATCH_STORE=sqlite:///{store['target']}/" in DOCKERFILE


def test_systemd_accepts_the_unit_and_finds_it_confined(tmp_path):
    unit = tmp_path / "driftwatch.service"
    text = (DEPLOY / "systemd" / unit.name).read_text()
    unit.write_text(text.replace("/opt/driftwatch/bin", str(Path(sys.executable).parent)))
    # A misspelt key is only a warning.
    assert unit.name not in checked("systemd-analyze", "verify", unit)
    checked("systemd-analyze", "security", "--offline=true", "--threshold=30", unit)


def test_the_workflows_commands_pass_a_sound_change_and_stop_the_others(tmp_path):
    steps = yaml(WORKFLOW)["jobs"]["gate"]["steps"]
    validate, gate, report = (s["run"] for s in steps if s.get("run", "").startswith("driftwatch"))
    checkout, summary = tmp_path / "checkout", tmp_path / "summary"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": str(summary)}

    def status(step):
        return subprocess.run(["bash", "-ec", step], cwd=checkout, env=env).returncode

    with ChatServer(lambda prompt: "right") as server:
        project = Folder(checkout, server, numbered_cases(4), bars={"overall": "90%"})
        project.record()
        shutil.copytree(checkout, checkout / ".base")
        assert (status(validate), status(gate)) == (0, 0)

        server.answer = lambda prompt: "wrong" if prompt == "q2" else "right"
        assert (status(gate), status(report)) == (1, 0)
        assert "q2" in summary.read_text()
        kept = {file.name: file.read_text() for file in (checkout / "reports").iterdir()}
        assert len(kept) == 2
        assert all("q2" in text for text in kept.values())

        project.watch["bars"] = {"overall": "50%"}
        project.save()
        assert status(validate) == 1
