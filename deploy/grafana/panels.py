"""The kinds of panel and query that the dashboard is made of.

Replicas report the same values, so every query takes their `max`, never their sum.
"""

from collections.abc import Iterator
from string import ascii_uppercase
from typing import TypeVar

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, table, timeseries
from grafana_foundation_sdk.models import common as style
from grafana_foundation_sdk.models import dashboard as model

Panel = TypeVar("Panel", stat.Panel, table.Panel, timeseries.Panel)
Query = tuple[str, str]  # its legend and its expression

SOURCE = style.DataSourceRef(type_val="prometheus", uid="${datasource}")


def series(name: str, *matchers: str) -> str:
    labels = ", ".join(['watch="$watch"', 'environment=~"$environment"', *matchers])
    return f"driftwatch_{name}{{{labels}}}"


def value(name: str, *matchers: str, by: str = "") -> str:
    return f"max by ({by}) ({series(name, *matchers)})" if by else f"max({series(name, *matchers)})"


def side_by_side(name: str, *matchers: str) -> Query:
    """A series for each of the watch's environments, whichever is chosen."""
    labels = ", ".join(['watch="$watch"', *matchers])
    return (
        "{{watch}} {{environment}}",
        f"max by (watch, environment) (driftwatch_{name}{{{labels}}})",
    )


def growth(name: str, by: str, window: str) -> str:
    """The counters live in the store. Joined first, they run on when a pod is replaced."""
    return f"increase({value(name, by=by)}[{window}:])"


def targets(queries: tuple[Query, ...]) -> Iterator[prometheus.Dataquery]:
    for ref, (legend, expr) in zip(ascii_uppercase, queries, strict=False):
        yield prometheus.Dataquery().datasource(SOURCE).ref_id(ref).legend_format(legend).expr(expr)


def titled(panel: Panel, title: str, description: str, width: int, height: int) -> Panel:
    return panel.title(title).description(description).datasource(SOURCE).span(width).height(height)


def settings(**by_id: object) -> list[model.DynamicConfigValue]:
    """For an override. `custom_x` stands for `custom.x`."""
    return [model.DynamicConfigValue(name.replace("_", "."), to) for name, to in by_id.items()]


def fixed(colour: str) -> model.FieldColor:
    return model.FieldColor(model.FieldColorModeId.FIXED, colour)


def steps(lowest: str, *above: tuple[float, str]) -> dashboard.ThresholdsConfig:
    levels = [model.Threshold(None, lowest), *(model.Threshold(*each) for each in above)]
    return dashboard.ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps(levels)


def words(*texts: str) -> list[model.ValueMapping]:
    """Names for 0, 1 and so on."""
    return [model.ValueMap({str(n): model.ValueMappingResult(t)}) for n, t in enumerate(texts)]


def figure(title: str, description: str, width: int, *queries: Query) -> stat.Panel:
    """The value now."""
    return (
        titled(stat.Panel(), title, description, width, 4)
        .targets([each.instant() for each in targets(queries)])
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
        .graph_mode(style.BigValueGraphMode.NONE)
        .color_mode(style.BigValueColorMode.VALUE)
        .text_mode(style.BigValueTextMode.VALUE_AND_NAME)
        .thresholds(steps("text"))
        .no_value("not measured")
    )


def flag(title: str, description: str, width: int, query: Query, *names: str) -> stat.Panel:
    """0 is good, and more is not. No data takes the lowest colour, so that must not be green."""
    colours = steps("text", (0, "green"), (1, "red"))
    return figure(title, description, width, query).thresholds(colours).mappings(words(*names))


def chart(title: str, description: str, width: int, unit: str, *queries: Query) -> timeseries.Panel:
    legend = common.VizLegendOptions().show_legend(True).placement(style.LegendPlacement.BOTTOM)
    return (
        titled(timeseries.Panel(), title, description, width, 8)
        .targets([each.range() for each in targets(queries)])
        .unit(unit)
        .legend(legend.display_mode(style.LegendDisplayMode.LIST))
        .tooltip(
            common.VizTooltipOptions()
            .mode(style.TooltipDisplayMode.MULTI)
            .sort(style.SortOrder.NONE)
        )
        .line_interpolation(style.LineInterpolation.STEP_AFTER)  # a value holds until the next run
        .line_width(2)
        .show_points(style.VisibilityMode.NEVER)
        .no_value("not measured")
    )
