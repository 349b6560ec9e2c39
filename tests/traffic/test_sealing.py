"""A holdout that is drawn from traffic."""

import pty
import subprocess
import sys

import pytest

from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.traffic.questions import identifiers
from tests.support.guests import asking
from tests.support.traffic import add, exported, store_bytes

SEAL = ("holdout", "seal", "--from-traffic")


@pytest.fixture
def keyed(folder):
    folder.watch |= {"holdout": {}, "checks": [{"regex": "right"}]}
    folder.save()
    folder.run("holdout", "keygen")
    return folder


def sealed(folder):
    keys = load_watch(load_project(folder.path), None).open_holdout().keys
    return {sealed_id: key.case.input for sealed_id, key in keys.items()}


@pytest.mark.slow
def test_the_draw_is_unread_leaves_the_traffic_and_does_not_come_back(keyed):
    log = asking({0: 40, 1: 40, 2: 40})
    add(keyed, log)
    shown = {e for t in keyed.json("traffic", "coverage")["topics"] for e in t["examples"]}
    shown |= {each["input"] for each in keyed.json("traffic", "propose")["proposals"]}
    left = len({each["input"].lower() for each in log} - {each.lower() for each in shown})
    assert f"only {left} conversations" in keyed.run(*SEAL, 120, status=2).stderr
    done = keyed.run(*SEAL, left - 10)
    texts = set(sealed(keyed).values())
    assert len(texts) == left - 10
    assert not texts & shown
    add(keyed, [each | {"user_id": "another"} for each in log])
    everywhere = f"{done.stdout}{done.stderr}{exported(keyed)}".encode() + store_bytes(keyed)
    assert not any(text.encode() in everywhere for text in texts)
    keyed.record()


def test_what_an_export_showed_on_a_terminal_is_never_sealed(keyed):
    add(keyed, [{"input": "Where is the ice room?"}])
    reader, terminal = pty.openpty()
    with open(reader), open(terminal) as screen:  # noqa: PTH123
        command = [sys.executable, "-m", "driftwatch", "traffic", "export"]
        subprocess.run(command, cwd=keyed.root, stdout=screen, check=True)
    assert "only 0 conversations" in keyed.run(*SEAL, 1, status=2).stderr


def test_a_shown_request_stays_shown_when_it_joins_its_session(keyed):
    add(keyed, [{"id": "a", "input": "Where is the ice room?"}])
    keyed.json("traffic", "propose")
    add(keyed, [{"id": "b", "session_id": "s", "input": "And the sun room?"}])
    add(keyed, [{"id": "a", "session_id": "s", "feedback": "down"}])
    assert "only 0 conversations" in keyed.run(*SEAL, 1, status=2).stderr


def test_what_could_act_on_something_real_is_never_sealed(keyed):
    safe = "Can I return shoes after 30 days?"
    tools = {"input": "Cancel my last order", "tool_calls": [{"name": "cancel"}]}
    texts = (safe, "Cancel order 4411", "Write to jo@mail.org for me", "Thanks")
    add(keyed, [tools, *({"input": text} for text in texts)])
    assert "only 1 conversation " in keyed.run(*SEAL, 2, status=2).stderr
    keyed.run(*SEAL, 1)
    assert list(sealed(keyed).values()) == [safe]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Cancel order 44, or #7.", ["44", "7"]),
        ("Is AB-12 there? Send 500 to a@b.org.", ["AB-12", "500", "a@b.org"]),
        ("取消订单4411好吗", ["4411"]),
        ("It is 2 days late, since the 3rd at 4pm", []),
    ],
)
def test_identifiers_are_told_from_small_quantities(text, found):
    assert identifiers(text) == found


def test_it_is_refused_where_nothing_would_grade_the_cases(keyed):
    del keyed.watch["checks"]
    keyed.save()
    add(keyed, asking({0: 5}))
    assert "nothing would grade" in keyed.run(*SEAL, 1, status=2).stderr
    assert len(exported(keyed)) == 5


def test_an_erased_customers_sealed_case_is_listed_and_removed(keyed):
    add(
        keyed,
        [{"input": f"Where is the {word} room?", "user_id": word * 2} for word in ("ice", "sun")],
    )
    keyed.run(*SEAL, 2)
    (held,) = keyed.json("erase", "--user", "iceice")["sealed"]
    keyed.run("holdout", "remove", held)
    assert list(sealed(keyed).values()) == ["Where is the sun room?"]


@pytest.mark.slow
def test_a_holdout_that_customers_have_left_behind_is_called_stale(keyed):
    add(keyed, asking({0: 60, 1: 60, 2: 60}, day=9))
    keyed.run(*SEAL, 15)
    assert not keyed.json("traffic", "coverage")["holdout_is_stale"]
    add(keyed, asking({0: 20, 4: 60, 5: 60}))
    assert "the holdout no longer resembles" in keyed.run("traffic", "coverage").stdout
