"""Prints the dashboard. After a change, run:

python deploy/grafana/build_dashboard.py > deploy/grafana/dashboards/driftwatch.json
"""

from grafana_foundation_sdk.builders import common, dashboard, stat, table, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import common as style
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.prometheus import PromQueryFormat
from panels import (
    SOURCE,
    chart,
    figure,
    fixed,
    flag,
    growth,
    series,
    settings,
    side_by_side,
    steps,
    targets,
    titled,
    value,
    words,
)

CHOSEN_TIER = 'tier="$tier"'
DASHED = style.LineStyle("dash", [10, 10])
RATIO = "percentunit"


def rate_chart(tier: str) -> timeseries.Panel:
    own = f'tier="{tier}"'
    edge = {"color": fixed("blue"), "custom_lineWidth": 0}
    unlisted = style.HideSeriesConfig(tooltip=False, legend=True, viz=False)
    return (
        chart(
            tier.title(),
            "The last run's pass rate and its 95% interval. A break is a run with no verdict.",
            8,
            RATIO,
            ("rate", value("pass_ratio", own)),
            ("baseline", value("baseline_pass_ratio", own)),
            ("upper", value("pass_ratio_upper", own)),
            ("lower", value("pass_ratio_lower", own)),
        )
        .max(1)
        .override_by_name("rate", settings(color=fixed("blue")))
        .override_by_name("baseline", settings(color=fixed("text"), custom_lineStyle=DASHED))
        .override_by_name("lower", settings(**edge, custom_hideFrom=unlisted))
        .override_by_name(
            "upper",
            settings(
                **edge, custom_hideFrom=unlisted, custom_fillBelowTo="lower", custom_fillOpacity=15
            ),
        )
    )


def category_table() -> table.Panel:
    rate, baseline, bar = (
        value(f"category_{name}_ratio", CHOSEN_TIER, by="category")
        for name in ("pass", "baseline_pass", "bar")
    )
    columns = (("Rate", rate), ("Baseline", baseline), ("Bar", bar), ("Margin", f"{rate} - {bar}"))
    names = {f"Value #{ref}": name for ref, (name, _) in zip("ABCD", columns, strict=True)}
    layout = {"excludeByName": {"Time": True}, "renameByName": {"category": "Category", **names}}
    about = "The last run. The margin is the rate minus the bar."
    return (
        titled(table.Panel(), "Categories against their bars: $tier", about, 8, 8)
        .targets([each.instant().format(PromQueryFormat.TABLE) for each in targets(columns)])
        .with_transformation(model.DataTransformerConfig("merge", options={}))
        .with_transformation(model.DataTransformerConfig("organize", options=layout))
        .sort_by([common.TableSortByFieldState().display_name("Margin")])
        .unit(RATIO)
        .decimals(1)
        .min_width(70)
        .thresholds(steps("red", (0, "green")))
        .override_by_name("Margin", settings(custom_cellOptions=style.TableColorTextCellOptions()))
    )


def environments_row() -> list[stat.Panel | timeseries.Panel]:
    about = "Run `driftwatch status` for the reason."
    return [
        figure("At baseline", about, 8, side_by_side("at_baseline"))
        .thresholds(steps("text", (0, "red"), (1, "green")))
        .mappings(words("NO", "yes"))
        .height(8),
        chart(
            "Pass rate in each environment: $tier",
            "A watch without environments has one line.",
            16,
            RATIO,
            side_by_side("pass_ratio", CHOSEN_TIER),
        ).max(1),
    ]


def now_row() -> list[stat.Panel]:
    return [
        flag(
            "Incidents",
            "Run `driftwatch incidents list` for the evidence.",
            8,
            ("{{kind}}", value("incident_open", by="kind")),
            "none",
            "OPEN",
        ),
        figure(
            "Time since the last run",
            "With a verdict or without.",
            7,
            ("{{tier}}", f"time() - {value('last_run_timestamp_seconds', by='tier')}"),
        ).unit("s"),
        flag(
            "Not baselined", "Their fall would not page.", 3, ("cases", value("unbaselined_cases"))
        ),
        flag(
            "Undelivered",
            "Messages that wait, or that a destination refused.",
            3,
            (
                "messages",
                f"sum({value('outbox_pending', by='destination')} + "
                f"{value('outbox_parked', by='destination')})",
            ),
        ),
        flag(
            "Judge",
            "While recalibration is due, judged rates are in doubt.",
            3,
            ("recalibration", value("judge_recalibration_due")),
            "not due",
            "DUE",
        ),
    ]


def category_row() -> list[table.Panel | timeseries.Panel]:
    return [
        category_table(),
        chart(
            "Categories: $tier",
            "The pass rate of each category.",
            8,
            RATIO,
            ("{{category}}", value("category_pass_ratio", CHOSEN_TIER, by="category")),
        ).max(1),
        chart(
            "Checks and criteria: $tier",
            "Each over the attempts on which it gave a verdict.",
            8,
            RATIO,
            ("{{check}}", value("check_pass_ratio", CHOSEN_TIER, by="check")),
        ).max(1),
    ]


def honesty_row() -> list[timeseries.Panel]:
    return [
        chart(
            "Tuned against holdout",
            "When they part, the tuned score no longer speaks for unseen cases.",
            8,
            RATIO,
            ("tuned", value("pass_ratio", 'tier="full"')),
            ("holdout", value("pass_ratio", 'tier="holdout"')),
        ).max(1),
        chart(
            "The gap",
            "Tuned minus holdout. It pages when it is confirmed to be past its reference.",
            8,
            RATIO,
            ("gap", value("holdout_gap_ratio")),
            ("reference", value("holdout_gap_reference_ratio")),
        ).override_by_name("reference", settings(color=fixed("text"), custom_lineStyle=DASHED)),
        chart(
            "Judge against the labels",
            "For each criterion. Kappa is agreement beyond chance.",
            8,
            "none",
            ("{{criterion}} agreement", value("judge_agreement_ratio", by="criterion")),
            ("{{criterion}} kappa", value("judge_kappa", by="criterion")),
        )
        .max(1)
        .override_by_query("B", settings(custom_lineStyle=DASHED)),
        chart(
            "Traffic that the suite covers",
            "Of last week's conversations, within about ten points. All environments share it.",
            24,
            RATIO,
            ("covered", 'max(driftwatch_traffic_covered_ratio{watch="$watch"})'),
        )
        .min(0)
        .max(1)
        .decimals(0),
    ]


def signals_row() -> list[timeseries.Panel]:
    def panel(title: str, unit: str, matcher: str) -> timeseries.Panel:
        return chart(
            f"{title}: $tier",
            "The mean for one reply in the last run. The dashed line is the baseline's.",
            6,
            unit,
            ("{{signal}}", value("signal", CHOSEN_TIER, matcher, by="signal")),
            ("{{signal}} baseline", value("signal_baseline", CHOSEN_TIER, matcher, by="signal")),
        ).override_by_query("B", settings(custom_lineStyle=DASHED))

    times, tokens = "latency|time_to_first_token", "prompt_tokens|completion_tokens"
    return [
        panel("Time", "s", f'signal=~"{times}"').min(0),
        panel("Tokens", "short", f'signal=~"{tokens}"').min(0),
        panel("Cost", "currencyUSD", 'signal="cost"').min(0),
        panel("Scores", "none", f'signal!~"{times}|{tokens}|cost"'),
    ]


def calls_row() -> list[timeseries.Panel]:
    durations = growth("call_duration_seconds_bucket", "role, le", "2h")
    charts = [
        chart(
            "Errors",
            "The share of the last run's attempts. Over 20% gives no verdict.",
            8,
            RATIO,
            ("{{tier}}", value("error_ratio", by="tier")),
        ),
        chart(
            "Latency",
            "Of answered calls, over two hours.",
            8,
            "s",
            ("{{role}} median", f"histogram_quantile(0.5, {durations})"),
            ("{{role}} 95th percentile", f"histogram_quantile(0.95, {durations})"),
        ),
        chart(
            "Flaky cases",
            "Those that both passed and failed in the last run.",
            8,
            "none",
            ("{{tier}}", value("flaky_cases", by="tier")),
        ).decimals(0),
        chart(
            "Tokens a day",
            "Over the 24 hours before each point.",
            12,
            "short",
            ("{{role}} {{direction}}", growth("tokens_total", "role, direction", "1d")),
        ),
        chart(
            "Cost a day",
            "Over the 24 hours before each point, where the price is known.",
            12,
            "currencyUSD",
            ("{{role}}", growth("cost_usd_total", "role", "1d")),
        ),
    ]
    return [each.min(0) for each in charts]


def choice(name: str, among: str) -> dashboard.QueryVariable:
    return (
        dashboard.QueryVariable(name)
        .label(name.title())
        .datasource(SOURCE)
        .query(f"label_values({among}, {name})")
        .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(model.VariableSort.ALPHABETICAL_ASC)
    )


def annotation(name: str, colour: str, title: str, expr: str) -> dashboard.AnnotationQuery:
    marks = dashboard.AnnotationQuery().name(name).datasource(SOURCE).enable(True)
    return marks.icon_color(colour).title_format(title).expr(expr).step("1m")


def model_changes() -> str:
    """What serves now and did not in the week before, so that a restart is no change."""
    before = f"max_over_time({series('model_info')}[7d] offset $__interval)"
    labels = "role, served, rubric_version"
    now = value("model_info", by=labels)
    return f"({now} unless on ({labels}) {before}) and on (role) {before}"


def deploys() -> str:
    """Each shows for the five minutes after it was made."""
    return f"time() - {value('deploy_timestamp_seconds', by='version')} < 300"


def build() -> model.Dashboard:
    board = (
        dashboard.Dashboard("driftwatch")
        .uid("driftwatch")
        .description("Whether a watched LLM system is at its baseline.")
        .tags(["driftwatch"])
        .time("now-7d", "now")
        .refresh("1m")
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .with_variable(
            dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus")
        )
        .with_variable(choice("watch", "driftwatch_incident_open"))
        .with_variable(choice("environment", 'driftwatch_incident_open{watch="$watch"}'))
        .with_variable(choice("tier", series("last_run_timestamp_seconds")))
        .annotation(
            annotation(
                "Model changes", "purple", "The {{role}} is now {{served}}", model_changes()
            ).tag_keys("rubric_version")
        )
        .annotation(
            annotation(
                "Changed replies",
                "orange",
                "The {{role}}'s replies have changed",
                f"{value('replies_changed', by='role')} == 1",
            )
        )
        .annotation(annotation("Deploys", "blue", "Deploy {{version}}", deploys()))
        .annotation(
            annotation(
                "Incidents", "red", "{{kind}} incident", f"{value('incident_open', by='kind')} == 1"
            )
        )
    )
    rows = {
        "Every environment": environments_row(),
        "Now": now_row(),
        "Pass rate against baseline": [rate_chart(tier) for tier in ("smoke", "full", "holdout")],
        "What fails": category_row(),
        "Whether the number can be trusted": honesty_row(),
        "Signals": signals_row(),
        "Calls": calls_row(),
    }
    for title, panels in rows.items():
        board.with_row(dashboard.Row(title))
        for panel in panels:
            board.with_panel(panel)
    built = board.build()
    for number, each in enumerate(built.panels, 1):
        each.id_val = number
    return built


if __name__ == "__main__":
    print(JSONEncoder(indent=2, sort_keys=True).encode(build()))
