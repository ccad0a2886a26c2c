"""The `segmentation` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from dbt_segmentation.errors import InputError
from dbt_segmentation.report import write_report


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        write_report(options.database, options.output, options.schema)
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    print(f"Wrote {options.output}")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="segmentation")
    summary = "Draw the built segments and clusters in one HTML file that works offline."
    commands = parser.add_subparsers(dest="command", required=True)
    report = commands.add_parser("report", help=summary, description=summary)
    report.add_argument(
        "--database",
        type=Path,
        default=os.environ.get("SEG_DATABASE") or "segmentation.duckdb",
        help="the DuckDB file, or a folder of exported Parquet files "
        "(default: SEG_DATABASE, or else segmentation.duckdb)",
    )
    report.add_argument(
        "--schema", help="the schema of the public tables (default: the one built last)"
    )
    report.add_argument(
        "--output", type=Path, default="report.html", help="the page (default: report.html)"
    )
    return parser
