"""Whole files: layouts, spreadsheets, globs and names. All the data is made up."""

import csv
import gzip
import io
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import Column, Kind, Source, read, read_file, read_table, table_exists

HEADER = "customer_id,order_date,amount,note\n"
FIRST, SECOND = "007,2024-03-01,10.5,x\n", "7,2024-03-02,20,\n"
PLAIN = HEADER + FIRST + SECOND
ROWS = [("007", "2024-03-01", 10.5), ("7", "2024-03-02", 20)]

LAYOUTS = {
    "plain": PLAIN,
    "crlf and mark": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "mixed ends": PLAIN.replace("\n", "\r\n", 1),
    "tabs": PLAIN.replace(",", "\t"),
    "stated separator": "sep=~\n" + PLAIN.replace(",", "~"),
    "titles": 'Sales, 5" screens\n\nFrom:,2024\n' + PLAIN,
    "repeated titles": "Sales,March,2024,\n" + HEADER + FIRST + "Sales,March,2024,\n" + SECOND,
    "blank rows": HEADER + "\n,,,\n" + FIRST + " \n" + SECOND + " , , , \n",
    "joined files": HEADER + FIRST + '\ufeff"customer_id",order_date,amount,note\n' + SECOND,
    "rule": HEADER + "-----,---,---,---\n" + FIRST + SECOND + "\n(2 rows affected)\n",
    "totals": HEADER + FIRST + "Subtotal,,10.5,\n" + SECOND + "TOTAL:,,30.5,\n",
    "total in the date column": PLAIN + ",Grand total,30.5,\n",
    "dated total": PLAIN + "Total,2024-03-31,30.5,\n",
    "notes": PLAIN + "Total sales,,30.5,\nGenerated on 2024-03-05,,,\nRows:,2,,\n",
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "trailing separators on data": HEADER + (FIRST + SECOND).replace("\n", ",\n"),
    "short rows": PLAIN.replace(",\n", "\n"),
    "quoted newlines": PLAIN.replace("x", '"a\r\n""b"",c"').replace("note", '"no\nte"'),
    "spaces and names": " Customer ID , ORDER DATE , Amount , note\n"
    + (FIRST + SECOND).replace(",", " , "),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_makes_no_difference(orders, write, layout):
    assert orders(write(LAYOUTS[layout])) == ROWS


def test_gzip_and_encodings(orders, write):
    assert orders(write(gzip.compress(PLAIN.encode()), "orders.csv.gz")) == ROWS
    assert orders(write(PLAIN.encode("utf-16")), encoding="utf-16") == ROWS
    assert orders(write(PLAIN.replace("007", "é").encode("cp1252")), encoding="cp1252")[0][0] == "é"
    assert orders(write(HEADER)) == orders(write(HEADER + ",,,\n")) == []


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    cells=st.lists(st.text("a\"',;\t\r\n\\é ", max_size=5), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    footer=st.sampled_from(["", "End of report\n"]),
)
def test_any_cell_survives(session, write, cells, separator, footer):
    stream = io.StringIO()
    rows = [(f"k{number}", cell) for number, cell in enumerate(cells)]
    csv.writer(stream, delimiter=separator).writerows([("id", "text"), *rows])
    columns = [Column(name, name, Kind.TEXT) for name in ("id", "text")]
    found = read(session, Source(path=write(stream.getvalue() + footer)), columns).fetchall()
    assert found == [(key, cell.strip() or None) for key, cell in rows]


def test_rows_that_only_resemble_footers_are_kept(orders, write):
    rows = orders(write(PLAIN + "Total,2024-03-03,5,\nC9,,,\nTotal Wine,,6,x\n"))
    assert rows[2:] == [("Total", "2024-03-03", 5), ("C9", None, None), ("Total Wine", None, 6)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN + "8,2024-03-03,1,234.50,x\n", "5 cells on line 4"),
        (PLAIN + "8,2024-03-03,1,234.50,\n", "5 cells on line 4"),
        (PLAIN + '8,2024-03-03,1,"open\n' + FIRST, "quote on line 4"),
        ((PLAIN + FIRST * 2000 + "8,2024-03-03,1,é\n").encode("cp1252"), "seg_orders.encoding"),
        (PLAIN.encode("utf-16-be"), "seg_orders.encoding"),
        ("Title\n" + PLAIN.replace("order_date", "day"), '"day".*seg_orders.columns.order_date'),
        (PLAIN.replace("note", "amount"), 'several columns that match "amount"'),
        ("\n", "is empty"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "bytes",
)
def test_broken_files_are_refused(orders, write, content, message):
    with pytest.raises(InputError, match=f"orders.csv.*{message}"):
        orders(write(content))


def test_missing_sources(session, orders, write, tmp_path):
    session.execute('create table "a b" as select 1 as x')
    assert not table_exists(session, "raw.orders")
    assert table_exists(session, '"memory"."main"."a b"')
    with pytest.raises(InputError, match=r"raw\.orders does not exist"):
        read_table(session, Source(table="raw.orders"), [])
    with pytest.raises(InputError, match=r"No file matches.*seg_orders\.path"):
        orders(tmp_path / "absent.csv")
    for name in ("bad.parquet", "bad.xlsx", "bad.csv.gz"):
        with pytest.raises(InputError, match=f"{name} cannot be read"):
            orders(write(PLAIN, name))


def test_names_and_paths_stay_text(session, write):
    name = "a\"b' {{ c }} [d]; -- 고객"
    write("other\n1\n", "it's 1 {x}.csv")
    path = write('"' + name.replace('"', '""') + "\",value_0\n'); --,\n", "it's [1] {x}.csv")
    rows = read_table(session, Source(path=path), [Column(name, name, Kind.TEXT)])
    assert rows.columns[:2] == [name, "value_0"]
    assert rows.fetchall() == [("'); --", None, None, 0)]


def test_a_glob_lines_up_columns_by_name(session, orders, write, tmp_path):
    write(HEADER + FIRST, "a.csv")
    write("Report\nAmount;Order Date;Customer ID\n20;02 Mar 2024;7\n", "b.csv")
    session.execute(
        "copy (select 8 as customer_id, date '2024-03-03' as order_date, 1.234::double as amount) "
        f"to '{tmp_path}/c.parquet'"
    )
    assert sorted(orders(tmp_path / "*")) == [*ROWS, ("8", "2024-03-03", 1.234)]
    write("customer_id,order_date,sum\n", "d.csv")
    with pytest.raises(InputError, match=r'd\.csv has no column "amount"'):
        orders(tmp_path / "*")


def test_nan_in_parquet_is_empty(session, tmp_path):
    path = tmp_path / "customers.parquet"
    pq.write_table(pa.table({"spend": [1.5, float("nan"), 2.5]}), path)
    assert read_file(session, path).fetchall() == [(1.5,), (None,), (2.5,)]


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None, *row])
    book.save(path)
    return path


def test_spreadsheets(orders, tmp_path):
    path, header = tmp_path / "orders.xlsx", HEADER.strip().split(",")
    rows = [["007", date(2024, 3, 1), 1.234], [7, "2 Mar 2024", None], ["Total", None, 1.234]]
    expected = [("007", "2024-03-01", 1.234), ("7", "2024-03-02", None)]
    assert (
        orders(save_workbook(path, About=[["Hello"]], Data=[[], ["Title"], header, *rows]))
        == expected
    )
    save_workbook(path, March=[header, *rows], April=[header])
    assert orders(path, sheet="march") == expected
    with pytest.raises(InputError, match=r'"March", "April".*seg_orders\.sheet'):
        orders(path)
    for amount, message in (("#DIV/0!", "#ERROR!"), ("1.234,50", "mixes decimal points")):
        with pytest.raises(InputError, match=message):
            orders(save_workbook(path, Data=[[], header, *rows, [8, date(2024, 3, 3), amount]]))


def test_a_sheet_cannot_hold_long_ids_as_numbers(orders, tmp_path):
    rows = [[customer, date(2024, 3, 1), 5] for customer in ("C1", 1234567890123456)]
    with pytest.raises(InputError, match="again as text"):
        orders(save_workbook(tmp_path / "orders.xlsx", Data=[HEADER.split(","), *rows]))


def test_read_file_types_what_is_plain(session, write):
    path = write(
        "Customers\n\n,ID, Income ,Zip,Joined,Plan,Weight,Plan\n"
        '0,1,"$1,200.50",01037,13/01/2024,a,1.234,x\n1,2,NA,12345,02/01/2024,2,5,y\n,Total,1200.5,,,,,\n'
    )
    rows = read_file(session, path, ids=["id"], dates=["joined"])
    assert rows.columns == ["column_1", "id", "Income", "Zip", "joined", "Plan", "Weight", "Plan_2"]
    assert rows.fetchall() == [
        (0, "1", 1200.5, "01037", datetime(2024, 1, 13), "a", "1.234", "x"),
        (1, "2", None, "12345", datetime(2024, 1, 2), "2", "5", "y"),
    ]


def test_read_file_finds_a_header_without_names(session, write):
    path = write("Customers, March\nid;spend;city\n1;2,5;Köln\n2;3,5;Bonn\nTotal;6;\n")
    assert read_file(session, path).fetchall() == [(1, 2.5, "Köln"), (2, 3.5, "Bonn")]
