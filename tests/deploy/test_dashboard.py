"""The Grafana dashboard. No Grafana runs here: its queries go straight to a real Prometheus."""

import json
import math
import re
import subprocess
import sys
import time
from enum import Enum
from string import Template
from typing import Literal, Union, get_args, get_origin, get_type_hints

import pytest
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.cog.plugins import register_default_plugins
from grafana_foundation_sdk.models.dashboard import Dashboard

from tests.deploy.equipped import equipped
from tests.deploy.shipped import DEPLOY, yaml
from tests.support.projects import wait_for
from tests.support.prometheus import prometheus
from tests.support.traffic import add

GRAFANA = DEPLOY / "grafana"
TEXT = (GRAFANA / "dashboards" / "driftwatch.json").read_text()
BOARD = json.loads(TEXT)
PANELS = {panel["title"]: panel for panel in BOARD["panels"] if panel["type"] != "row"}
MARKS = {mark["name"]: mark for mark in BOARD["annotations"]["list"]}

# The SDK prefers a newer dashboard format, which older releases of Grafana cannot read.
pytestmark = pytest.mark.filterwarnings("ignore:Prefer using dashboardv2")


def test_the_committed_dashboard_is_what_the_script_builds():
    built = subprocess.check_output([sys.executable, GRAFANA / "build_dashboard.py"], text=True)
    assert built == TEXT


def fits(value, hint):
    """Whether a value has the type that the SDK's models, made from Grafana's schema, give it."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Union:
        return any(fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is list:
        return isinstance(value, list) and all(fits(item, parts[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(fits(item, parts[1]) for item in value.values())
    if issubclass(hint, Enum):
        return value in [member.value for member in hint]
    if isinstance(value, dict) and hasattr(hint, "from_json"):
        value = hint.from_json(value)  # the SDK leaves some parts unread
    if isinstance(value, hint) and hasattr(value, "to_json"):
        fields = get_type_hints(type(value)).items()
        return all(fits(getattr(value, name), own) for name, own in fields)
    return isinstance(value, (int, float) if hint is float else hint)


def follows_the_schema(text):
    register_default_plugins()
    board = Dashboard.from_json(json.loads(text))
    # An unknown key is lost on the way back, and a missing one is filled in.
    return fits(board, Dashboard) and json.loads(JSONEncoder().encode(board)) == json.loads(text)


def test_it_follows_grafanas_schema():
    assert follows_the_schema(TEXT)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [('"stepAfter"', '"steps"'), ('"legendFormat"', '"legend"'), ('"h": 8', '"h": "8"')],
)
def test_the_schema_check_finds_a_wrong_value_key_or_type(right, wrong):
    assert not follows_the_schema(TEXT.replace(right, wrong))


def test_panels_do_not_overlap_and_follow_the_chosen_data_source_and_watch():
    cells = [
        (at["x"] + x, at["y"] + y)
        for at in (panel["gridPos"] for panel in BOARD["panels"])
        for x in range(at["w"])
        for y in range(at["h"])
    ]
    assert len(cells) == len(set(cells))
    assert max(x for x, _ in cells) == 23
    for query in (*(t for panel in PANELS.values() for t in panel["targets"]), *MARKS.values()):
        assert query["datasource"]["uid"] == "${datasource}"
        assert not re.search(r'driftwatch_\w++(?!\{watch="\$watch")', query["expr"])


def test_compose_provisions_it_with_its_own_prometheus():
    services = yaml(DEPLOY / "compose.yaml")["services"]
    mounted = {m.split(":")[1]: m.split(":")[0] for m in services["grafana"]["volumes"]}
    provisioning = DEPLOY / mounted["/etc/grafana/provisioning"]
    (provider,) = yaml(provisioning / "dashboards" / "driftwatch.yaml")["providers"]
    assert (DEPLOY / mounted[provider["options"]["path"]] / "driftwatch.json").exists()
    (source,) = yaml(provisioning / "datasources" / "prometheus.yaml")["datasources"]
    host, port = source["url"].removeprefix("http://").split(":")
    assert services[host]["ports"][0].endswith(f":{port}")


def filled(expr):
    return Template(expr).substitute(watch="bot", environment="", tier="full", __interval="1s")


def has_data(monitor, start, query):
    """With a number in it, and with each label that its legend shows."""
    if query.get("instant"):
        found = [(labels, [value]) for labels, value in monitor.now(filled(query["expr"]))]
    else:
        found = monitor.since(start, filled(query["expr"]))
    shown = set(re.findall(r"{{(\w+)}}", query.get("legendFormat") or query["titleFormat"]))
    shown -= {"environment"}  # which this watch does not have
    return any(shown <= labels.keys() and any(map(math.isfinite, ys)) for labels, ys in found)


def test_every_query_has_data_when_a_swapped_model_drifts(tmp_path):
    with (
        equipped(tmp_path, "@every 2s", replies={"probes": 3}) as watch,
        watch.project.serving() as daemon,
        # Two names for one daemon stand for two replicas.
        prometheus(
            at := watch.project.config["listen"], at.replace("127.0.0.1", "localhost")
        ) as monitor,
    ):
        start = time.time()
        add(watch.project, [{"input": "Where is my parcel?"}])
        wait_for(lambda: monitor.now("count(count_over_time(driftwatch_model_info[1h]) > 2) == 4"))
        wait_for(lambda: '"can_see": true' in daemon.get("/api/status"))
        assert not any(has_data(monitor, start, mark) for mark in MARKS.values())

        watch.project.run("deploy", "r102")
        watch.target.model = "model-0613"
        watch.target.answer = lambda prompt: "right" if prompt in ("q0", "q100") else "wrong"
        wait_for(lambda: has_data(monitor, start, MARKS["Incidents"]))
        waiting = [*MARKS.values(), *(t for panel in PANELS.values() for t in panel["targets"])]
        deadline = time.monotonic() + 60
        while waiting := [query for query in waiting if not has_data(monitor, start, query)]:
            assert time.monotonic() < deadline, [query["expr"] for query in waiting]
            time.sleep(0.5)

        wait_for(lambda: monitor.now('count_over_time({served="model-0613"}[1h]) > 3'))
        changes = monitor.since(start, filled(MARKS["Model changes"]["expr"]))
        marked = {each["served"]: len(marks) for each, marks in changes}
        # A run that the swap fell in was served by both.
        assert marked in ({"model-0613": 1}, {"model-0613": 1, "model-0314,model-0613": 1})
        margins = filled(PANELS["Categories against their bars: $tier"]["targets"][-1]["expr"])
        wait_for(lambda: ({"category": "style"}, -0.5) in monitor.now(margins))

        offered = {}
        for variable in (v for v in BOARD["templating"]["list"] if v["type"] == "query"):
            among, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
            offered[label] = monitor.api(f"label/{label}/values", **{"match[]": filled(among)})
        assert offered == {
            "watch": ["bot"],
            "environment": [],
            "tier": ["full", "holdout", "smoke"],
        }
