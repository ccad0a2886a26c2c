"""How each month's new customers went on buying."""

import math
from dataclasses import replace
from functools import partial

from dbt_segmentation.report import pictures, text
from dbt_segmentation.report.page import Cell, Chart, Section
from dbt_segmentation.report.warehouse import Row, Warehouse

_MOST_COHORTS = 24
_LAST_MONTH = 12
_STEADY_SIZE = 30


def cohorts_section(warehouse: Warehouse) -> Section:
    rows = warehouse.rows(
        f"""
        from seg_cohorts
        where month_number <= {_LAST_MONTH}
        qualify dense_rank() over (order by cohort_month desc) <= {_MOST_COHORTS}
        order by cohort_month, month_number
        """
    )
    found = {(row.cohort_month, row.month_number): row for row in rows}
    sizes = {row.cohort_month: row.cohort_size for row in rows}
    last = max((row.month_number for row in rows), default=0)
    views = {}
    # Everyone buys in month 0, so its share says nothing.
    for title, column, first, show in (
        ("Share who bought in the month", "retention_rate", 1, text.percent),
        ("Revenue per customer so far", "cumulative_revenue_per_customer", 0, text.number),
    ):
        months = range(first, last + 1)
        table = [[found.get((cohort, month)) for month in months] for cohort in sizes]
        # A tiny cohort in which all came back would leave the others no shade.
        steady = [
            getattr(row, column)
            for row in rows
            if row.month_number >= first and row.cohort_size >= _STEADY_SIZE
        ]
        grid = pictures.heat_map(
            "Months later",
            [f"{cohort:%b %Y}" for cohort in sizes],
            ["Customers", *map(str, months)],
            [[getattr(row, column, None) for row in line] for line in table],
            show,
            shade=partial(min, max(steady, default=0) or math.inf),
        )
        lines = [
            (name, [Cell(text.count(size)), *map(_starred, cells, line)])
            for (name, cells), line, size in zip(grid.rows, table, sizes.values(), strict=True)
        ]
        views[title] = replace(grid, rows=lines)
    caption = "Customers by the month of their first purchase. A star marks a month not yet over."
    chart = Chart("Do new customers come back?", caption, views, is_wide=True)
    return Section("Cohorts", "", [chart if last else None])


def _starred(cell: Cell, row: Row | None) -> Cell:
    return replace(cell, label=cell.label + "*") if row and not row.is_complete else cell
