"""What each campaign did, against its control group."""

from collections.abc import Callable, Sequence

from dbt_segmentation.report import pictures, text
from dbt_segmentation.report.page import Block, Chart, Finding, Remark, Section, Table
from dbt_segmentation.report.warehouse import Row, Warehouse

_MOST_DRAWN = 12
_MOST_IN_BRIEF = 3


def _money(value: float) -> str:
    return "+" * (value > 0) + text.number(value)


def _points(value: float) -> str:
    return f"{100 * value:+z.{1 if abs(value) >= 0.01 else 2}f}"


# Each metric's name, the unit and format of its effect, and the format of its mean.
_METRICS: dict[str, tuple[str, str, pictures.Show, Callable[[float | None], str]]] = {
    "purchase_rate": ("Share who bought", "percentage points", _points, text.percent),
    "revenue": ("Revenue", "per person", _money, text.number),
}


def campaigns_section(warehouse: Warehouse) -> Section:
    results = warehouse.rows("from seg_campaign_results order by start_date desc, campaign, metric")
    campaigns: dict[str, dict[str, Row]] = {}
    for row in results:
        campaigns.setdefault(row.campaign, {})[row.metric] = row
    latest = list(campaigns.values())
    blocks: list[Block] = [
        *(_effects(metric, [each[metric] for each in latest]) for metric in _METRICS),
        _verdicts(latest),
    ]
    introduction = (
        "Some of each list were held back at random. The effect is how much more the others bought."
    )
    return Section("Campaigns", introduction, blocks, _finding(latest) if latest else None)


def _is_measured(row: Row) -> bool:
    return bool(row.is_complete) and row.effect_low is not None


def _is_clear(row: Row) -> bool:
    return _is_measured(row) and not row.effect_low <= 0 <= row.effect_high


def _finding(campaigns: Sequence[dict[str, Row]]) -> Finding:
    """Leads with the latest test that has ended, since a running one has nothing to say yet.

    The order ignores the results: the best of several tests is often a stroke of luck.
    """
    ordered = sorted(
        campaigns,
        key=lambda each: (
            not each["revenue"].control_count,
            not each["revenue"].is_complete,
            -each["revenue"].end_date.toordinal(),
        ),
    )
    first, *others = ordered[:_MOST_IN_BRIEF]
    details = [_measure(row) for row in first.values()]
    return Finding("Campaigns", _outcome(first), [*filter(None, details), *map(_outcome, others)])


def _outcome(campaign: dict[str, Row]) -> str:
    revenue, rate = campaign["revenue"], campaign["purchase_rate"]
    if not revenue.control_count:
        outcome = "has no control group, so its effect is unknown"
    elif not revenue.is_complete:
        outcome = f"runs until {text.day(revenue.end_date)}"
    elif _is_clear(revenue):
        verb = "brought in" if revenue.effect > 0 else "lost"
        ends = [end * revenue.treatment_count for end in (revenue.effect_low, revenue.effect_high)]
        low, total, high = map(text.roughly, sorted(map(abs, [*ends, revenue.total_effect])))
        outcome = f"{verb} about {total} (probably {low} to {high})"
    elif _is_clear(rate):
        outcome = f"made {'more' if rate.effect > 0 else 'fewer'} people buy"
    elif _is_measured(revenue) or _is_measured(rate):
        outcome = "had no clear effect"
    else:
        outcome = "had too few buyers to judge"
    return f"“{revenue.campaign}” {outcome}."


def _measure(row: Row) -> str:
    title, unit, show, _ = _METRICS[row.metric]
    if _is_measured(row):
        interval = f"{show(row.effect_low)} to {show(row.effect_high)}"
        return f"{title}: {show(row.effect)} {unit}, and probably within {interval}."
    if not row.is_complete and 0 < row.control_count < 10:
        return f"{title}: the control group is too small to tell."
    if not row.is_complete and row.detectable_effect is not None:
        return f"{title}: it could detect {show(row.detectable_effect)} {unit} or more."
    return ""


def _effects(metric: str, rows: Sequence[Row]) -> Chart | None:
    title, unit, show, _ = _METRICS[metric]
    lanes: list[pictures.Interval] = []
    for row in rows:
        if _is_measured(row):
            detail = f"{show(row.effect_low)} to {show(row.effect_high)}"
            lanes.append((row.campaign, row.effect_low, row.effect, row.effect_high, detail))
        elif not row.is_complete and (least := row.detectable_effect):
            detail = f"not over yet; could detect {show(least)} or more"
            lanes.append((row.campaign, -least, None, least, detail))
    if not lanes:
        return None
    caption = (
        "A line is a 95% interval: one that crosses zero shows no clear effect. "
        "A line without a dot spans the effects that a running campaign could miss."
    )
    picture = pictures.intervals(lanes[:_MOST_DRAWN], show)
    return Chart(f"Effect on {title.lower()} ({unit})", caption, {"": picture})


def _verdicts(campaigns: Sequence[dict[str, Row]]) -> Table:
    rows = []
    for campaign in campaigns:
        revenue = campaign["revenue"]
        cells: dict[str, str | Remark] = {
            "Campaign": revenue.campaign,
            "Dates": f"{text.day(revenue.start_date)} to {text.day(revenue.end_date)}",
            "On the list": text.count(revenue.treatment_count),
            "Held back": text.count(revenue.control_count),
        }
        for metric, (title, _, _, show) in _METRICS.items():
            row = campaign[metric]
            means = f"{show(row.treatment_mean)} on the list, {show(row.control_mean)} held back"
            cells[title] = Remark(row.verdict, "" if row.treatment_mean is None else means)
        rows.append(cells)
    prose = ["Dates", *(title for title, *_ in _METRICS.values())]
    caption = (
        "An effect allows for how much each side was expected to buy anyway, so it can differ from "
        "the gap between the plain means in small print."
    )
    return Table("Every campaign", caption, rows, prose)
