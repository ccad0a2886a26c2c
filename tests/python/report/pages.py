"""Write reports of edited warehouses, and read them back."""

import html
import json
import re
import shutil

import duckdb

from dbt_segmentation.report import write_report


def edited_copy(warehouse, folder, script=""):
    database = shutil.copy(warehouse.database, folder / "copy.duckdb")
    with duckdb.connect(database) as connection:
        connection.execute(f"select 1; {script}")
    return database


def report_of(warehouse, folder, script=""):
    write_report(edited_copy(warehouse, folder, script), folder / "report.html")
    return folder / "report.html"


def content(page):
    """The page without its code."""
    return re.sub(r"<(script|style)>.*?</\1>", "", page.read_text(encoding="utf-8"), flags=re.S)


def charts(page):
    """For each title, the Plotly figures of each chart that has it."""
    found = {}
    for title, body in re.findall(r"<figure.*?<h3>(.*?)</h3>(.*?)</figure>", content(page), re.S):
        figures = re.findall(r'application/json">(.*?)</script>', body, re.S)
        found.setdefault(html.unescape(title), []).append(list(map(json.loads, figures)))
    return found


def words(page, after, before):
    """What a reader sees between two pieces of the page's source."""
    source = content(page).split(after, 1)[1].split(before, 1)[0]
    return " ".join(html.unescape(re.sub("<.*?>", " ", source, flags=re.S)).split())
