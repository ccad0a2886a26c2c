"""Fit the forecast for the as-of date and for the backtest's, and score the buyers of each."""

from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from dbt_segmentation.engines import Frame, engine_for
from dbt_segmentation.forecast.buyers import Buyers
from dbt_segmentation.forecast.forecaster import Forecast, Forecaster, TooLittleDataError

_FITS = pa.schema({"is_backtest": pa.bool_(), "parameters": pa.string(), "problem": pa.string()})
_SCORES = pa.schema(
    {"is_backtest": pa.bool_(), "customer_id": pa.string()}
    | dict.fromkeys(Forecast._fields, pa.float64())
)
_KNOWN = ["is_backtest", "customer_id", *(field.name for field in fields(Buyers))]


def fit_forecasts(session: Any, dates_frame: Frame, snapshots_frame: Frame) -> Frame:
    engine = engine_for(session)
    # Sums depend on the order of their rows in the last digits, and engines keep no order.
    order = [("snapshot", "ascending"), ("draw", "ascending")]
    snapshots = engine.collect(snapshots_frame).sort_by(order)
    with threadpool_limits(1, "blas"):
        fits = [
            {"is_backtest": date["is_backtest"]}
            | _fit(date, _rows_of(snapshots, date["is_backtest"]))
            for date in engine.collect(dates_frame).to_pylist()
        ]
    return engine.frame(pa.Table.from_pylist(fits, _FITS))


def _fit(date: Mapping[str, Any], snapshots: pa.Table) -> dict[str, str]:
    if date["holds_totals"]:
        return {"problem": "it takes the date of each order, and the input holds totals"}
    try:
        forecaster = Forecaster.fit(snapshots, date["forecast_days"], date["season"])
    except TooLittleDataError as error:
        return {"problem": str(error)}
    return {"parameters": forecaster.to_json()}


def score_buyers(session: Any, fits_frame: Frame, buyers_frame: Frame) -> Frame:
    engine = engine_for(session)
    forecasters = {
        fit["is_backtest"]: Forecaster.from_json(fit["parameters"])
        for fit in engine.collect(fits_frame).to_pylist()
        if fit["parameters"]
    }
    known = buyers_frame.select(*_KNOWN)
    return engine.map(known, partial(_score_batch, forecasters), _SCORES)


def _score_batch(forecasters: Mapping[bool, Forecaster], batch: pa.Table) -> pa.Table:
    parts = []
    for is_backtest in (False, True):
        rows = _rows_of(batch, is_backtest)
        scores = [pa.nulls(len(rows), pa.float64())] * len(Forecast._fields)
        if len(rows) and is_backtest in forecasters:
            scores = list(forecasters[is_backtest].predict(Buyers.from_table(rows)))
        parts.append(pa.table([rows["is_backtest"], rows["customer_id"], *scores], schema=_SCORES))
    return pa.concat_tables(parts)


def _rows_of(table: pa.Table, is_backtest: bool) -> pa.Table:
    return table.filter(pc.equal(table["is_backtest"], is_backtest))
