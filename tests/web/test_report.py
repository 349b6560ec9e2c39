import re

from tests.support.chat_server import ChatServer
from tests.support.projects import Folder, numbered_cases


def test_a_failed_gate_becomes_a_file_that_links_to_nothing_and_needs_no_secret(tmp_path):
    with ChatServer(lambda q: "a <b>wrong</b> é" if q == "q2" else "right") as server:
        project = Folder(tmp_path, server, numbered_cases(3), bars={"overall": "100%"})
        project.run("run", status=1)
    project.watch["target"]["api_key"] = "${NOT_SET_ANYWHERE}"
    project.save()
    project.run("report", "--output", "out/report.html")
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "66.7% passed" in page
    assert "a &lt;b&gt;wrong&lt;/b&gt; é" in page
    assert page.index("<b>q2</b>") < page.index("<b>q0</b>")
    assert {link[:5] for link in re.findall(r'(?:href|src|action)="(.*?)"', page)} == {
        "data:",
        "#main",
    }

    (tmp_path / "cases.jsonl").unlink()
    done = project.run("report")
    assert "inputs are left out" in done.stderr
    assert "66.7% passed" in done.stdout


def test_a_refused_command_line_is_reported_until_the_next_gate(tmp_path):
    with ChatServer(lambda q: "right") as server:
        project = Folder(tmp_path, server, numbered_cases(1), bars={"overall": "100%"})
        passed = project.json("run")["run_id"]
        project.run("run", "--tier", "weekly", status=2)
        page = project.run("report").stdout
        assert "The last gate did not run" in page
        assert "Passed" not in page
        assert "Passed" in project.run("report", passed).stdout
        project.run("run")
    assert "Passed" in project.run("report").stdout


def test_what_is_not_there_is_named(tmp_path):
    with ChatServer() as server:
        project = Folder(tmp_path, server, numbered_cases(1))
    assert "there is no run" in project.run("report", status=2).stderr
    assert "there is no incident 3" in project.run("report", "--incident", 3, status=2).stderr
    assert "only one of" in project.run("report", "latest", "--incident", 3, status=2).stderr
