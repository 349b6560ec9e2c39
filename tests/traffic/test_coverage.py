"""Coverage, proposals and decisions, by the commands."""

import json

import pytest
from aiohttp import web

from driftwatch.traffic.labels import topic_words
from tests.support import guests
from tests.support.guests import asking, topic_of
from tests.support.projects import wait_for
from tests.support.traffic import add

pytestmark = pytest.mark.slow

COUNTS = {0: 60, 1: 50, 2: 40, 3: 30, 4: 20}


@pytest.fixture
def hotel(folder):
    folder.watch["cases"].append("more/")
    (folder.root / "more").mkdir()
    folder.write_cases(guests.cases(2), "more/first.jsonl")
    folder.write_cases(guests.cases(0, 20))
    folder.save()
    add(folder, asking(COUNTS))
    return folder


def topics(folder):
    found = folder.json("traffic", "coverage")["topics"]
    return {topic_of(each["examples"][0]): each for each in found}


def proposals(folder):
    found = folder.json("traffic", "propose")["proposals"]
    assert len({topic_of(each["input"]) for each in found}) == len(found)  # no near twins
    return {topic_of(each["input"]): each for each in found}


def test_topics_come_largest_first_with_their_cover(hotel):
    found = hotel.json("traffic", "coverage")
    assert (found["conversations"], found["covered"], found["unused_cases"]) == (200, 0.5, ["t20"])
    seen = [(n, each["share"], each["covered"]) for n, each in topics(hotel).items()]
    assert seen == [(n, count / 200, n in (0, 2)) for n, count in COUNTS.items()]
    said = hotel.run("traffic", "coverage").stdout
    assert "covers about 50% of the 200 conversations" in said
    assert f"the largest gap is “{topics(hotel)[1]['label']}”, at 25%" in said
    assert set(topics(hotel)[1]["label"].split(", ")) < set(guests.TOPICS[1].split())


def test_the_pass_rate_is_weighted_by_what_customers_ask(hotel, model):
    model.answer = lambda prompt: "wrong" if "airport" in prompt else "right"
    hotel.run("run")
    assert hotel.json("traffic", "coverage")["weighted_pass_ratio"] == pytest.approx(0.6)


def test_a_topic_keeps_its_id_and_its_rejection_when_all_its_conversations_are_new(folder):
    folder.write_cases(guests.cases(0))
    add(folder, asking(COUNTS, day=9))
    before = topics(folder)
    folder.run("traffic", "reject", proposals(folder)[1]["id"])
    add(folder, asking({4: 60, 1: 50, 5: 40, 0: 30}))
    after = topics(folder)
    assert [after[n]["id"] for n in (0, 1, 4)] == [before[n]["id"] for n in (0, 1, 4)]
    assert after[5]["id"] not in [each["id"] for each in before.values()]
    assert list(proposals(folder)) == [4, 5]


def test_a_rejection_can_be_taken_back_or_count_as_cover(hotel):
    offered = proposals(hotel)
    assert list(offered) == [1, 3, 4]
    hotel.run("traffic", "reject", offered[1]["id"])
    hotel.run("traffic", "reject", "--covered", offered[3]["id"])
    assert list(proposals(hotel)) == [4]
    assert hotel.json("traffic", "coverage")["covered"] == 0.65
    hotel.run("traffic", "reject", "--undo", offered[1]["id"])
    assert list(proposals(hotel)) == [1, 4]


def test_unhappy_customers_come_first(hotel):
    add(hotel, asking({5: 25}, unhappy=0.5))
    (topic, first), *_ = proposals(hotel).items()
    assert (topic, first["unhappy"]) == (5, True)


def test_an_accepted_proposal_is_a_case_that_can_be_baselined_and_erased(hotel):
    hotel.record()
    offered = proposals(hotel)[1]
    refused = hotel.run("traffic", "accept", offered["id"], status=2)
    assert "say what a right reply must do" in refused.stderr
    (made,) = hotel.json("traffic", "accept", offered["id"], "--must-mention", "right")["cases"]
    written = (hotel.root / made["file"]).read_text()
    assert offered["input"] in written
    assert "Ask at the desk" not in written
    assert "already" in hotel.run("traffic", "accept", offered["id"], status=2).stderr
    hotel.record("--only-new")
    assert topics(hotel)[1]["cases"] == [made["case_id"]]
    assert list(proposals(hotel)) == [3, 4]
    log = map(json.loads, (hotel.root / "log.jsonl").read_text().splitlines())
    users = [each["user_id"] for each in log if each["input"] == offered["input"]]
    held = [hotel.json("erase", "--user", user)["cases"] for user in users]
    assert made["case_id"] in [each["case_id"] for listed in held for each in listed]


def test_one_bad_id_writes_nothing(hotel):
    good = proposals(hotel)[1]["id"]
    for bad in ("nonsense", "f" * 16, "0" * 16):
        said = hotel.run("traffic", "accept", good, bad, "--expected", "x", status=2).stderr
        assert "no conversation has the id" in said
    assert [path.name for path in (hotel.root / "more").iterdir()] == ["first.jsonl"]


def test_a_suite_of_template_variables_gets_cases_of_the_same_shape(folder):
    folder.watch["target"]["prompt"] = "{{ lang }}: {{ question }}"
    folder.watch["cases"] = ["cases/"]
    (folder.root / "cases").mkdir()
    (folder.root / "cases/first.yaml").write_text(
        "{id: v, input: {question: Any pool, lang: English as spoken here}, expected: x}"
    )
    folder.save()
    add(folder, [{"input": "Cancel order 4411 now"}])
    (offered,) = folder.json("traffic", "propose")["proposals"]
    assert offered["warnings"] == ["it holds 4411"]
    words = ("traffic", "accept", offered["id"], "--expected", "x", "--input", "Cancel my order")
    written = (folder.root / folder.json(*words)["cases"][0]["file"]).read_text()
    assert "question: Cancel my order" in written
    assert "lang: English as spoken here" in written
    folder.run("validate")


def test_topics_are_found_in_a_script_without_spaces(folder):
    subjects = ["银行卡丢失怎么挂失", "国际转账的手续费是多少", "修改登录密码的方法"]
    folder.write_cases([{"id": "lost", "input": f"我想知道{subjects[0]}呀", "expected": "right"}])
    openings, endings = ["", "请问", "你好，", "麻烦问一下", "急！"], ["？", "呢", "，谢谢", "啊"]
    add(folder, [{"input": a + s + b} for s in subjects for a in openings for b in endings])
    found = folder.json("traffic", "coverage")["topics"]
    assert sorted(each["covered"] for each in found) == [False, False, True]
    for each in found:
        (subject,) = (s for s in subjects if s in each["examples"][0])
        assert each["label"].split(", ")[0] in subject


def test_a_label_has_only_words_of_five_customers():
    said = [(0, "one person", "Okafor refund") for _ in range(50)]
    said += [(0, f"customer {n}", "refund for order AB1234 to me@mail.org") for n in range(5)]
    assert topic_words(said) == {0: ("refund",)}


def test_traffic_goes_to_the_embeddings_only_by_consent_and_within_the_budget(hotel, model):
    def embed(request):
        """To this model, parking and pets are one subject, and the same as golf."""
        axes = [min(topic_of(text), 3) for text in model.requests[-1]["input"]]
        data = [{"embedding": [float(n == axis) for n in range(4)]} for axis in axes]
        return web.json_response({"data": data})

    model.raw = embed
    hotel.watch["embeddings"] = {"model": "e", "base_url": model.url, "retries": 0}
    hotel.save()
    assert hotel.json("traffic", "coverage")["covered"] == 0.5
    assert model.requests == []
    hotel.watch |= {"traffic": {"send_to_embeddings": True}, "budget": {"calls_per_day": 3}}
    hotel.save()
    assert hotel.json("traffic", "coverage")["covered"] == 0.75
    add(hotel, asking({1: 5}))
    assert "budget" in hotel.run("traffic", "coverage", status=2).stderr
    assert len(model.requests) == 3


def test_with_no_traffic_the_commands_say_how_to_get_some(folder):
    for words in ("coverage", "propose"):
        assert "traffic add" in folder.run("traffic", words, status=2).stderr


def test_the_daemon_keeps_the_gauge_and_the_report_for_all_environments(on_both_stores):
    folder = on_both_stores
    folder.write_cases(guests.cases(0, 2))
    folder.watch |= {"environments": {"eu": {}, "us": {}}, "traffic": {"files": ["log.jsonl"]}}
    folder.save()
    add(folder, asking(COUNTS))
    with folder.serving() as daemon:
        gauge = 'driftwatch_traffic_covered_ratio{watch="bot"} 0.5'
        wait_for(lambda: gauge in daemon.get("/metrics"))
        assert "The suite covers about 50%" in daemon.get("/watches/bot@us/traffic")
    assert "covers about 50%" in folder.run("report", "--since", "7d").stdout
    assert len(folder.json("traffic", "propose", "--env", "us")["proposals"]) == 3


def test_init_goes_from_a_log_to_a_baselined_suite(folder, model):
    (folder.root / "log.jsonl").write_text("\n".join(map(json.dumps, asking(COUNTS))))
    start = ("init", "new", model.url, "--model", "m", "--log")
    (folder.root / "other.csv").write_text("a,b\n1,2\n")
    assert "`a`, `b`" in folder.run(*start, "other.csv", status=2).stderr
    assert model.requests == []
    assert "Added 200 requests" in folder.run(*start, "log.jsonl").stdout
    assert "../log.jsonl" in (folder.root / "new/driftwatch.yaml").read_text()
    folder.root /= "new"
    ids = [each["id"] for each in proposals(folder).values()]
    folder.run("traffic", "accept", *ids, "--must-mention", "right")
    folder.record()
    assert folder.json("traffic", "coverage")["covered"] == 1
