"""A whole source as a typed table. All the data is made up."""

from datetime import datetime
from decimal import Decimal

import pytest

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import Column, Kind, Source, read_table

COLUMNS = [
    Column("customer_id", "customer_id", Kind.ID),
    Column("order_date", "order_date", Kind.TIMESTAMP),
    Column("amount", "amount", Kind.MONEY, required=False, setting="columns.amount"),
    Column("quantity", "quantity", Kind.FACTOR, unless="amount"),
    Column("unit_price", "unit_price", Kind.FACTOR, unless="amount"),
    Column("refund", "refund", Kind.MONEY, required=False, aliases=("paid back", "returned")),
]
DAY = datetime(2024, 3, 1)


@pytest.fixture
def table(session):
    def table(path, columns=COLUMNS):
        rows = read_table(session, Source(path=str(path)), columns)
        return [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()]

    return table


def test_columns_keep_their_names_and_only_those_asked_for_are_typed(table, write):
    header = " Customer-ID ,Order Date,Amount,Quantity,Zip,zip,seg_file\n"
    assert table(write(f"Sales\n{header}17.0,1 Mar 2024,$5.50,two, 01 ,,x\n")) == [
        {
            "Customer-ID": "17",
            "Order Date": DAY,
            "Amount": Decimal("5.5"),
            "Quantity": "two",
            "Zip": "01",
            "zip_2": None,
            "seg_file_2": "x",
            "seg_file": None,
            "seg_skipped_rows": 0,
        }
    ]


def test_factors_stand_in_for_the_amount(table, write):
    (row,) = table(write("customer_id,order_date,quantity,unit_price\na,2024-03-01,3,€0.333333\n"))
    assert (row["quantity"], row["unit_price"]) == (3, Decimal("0.333333"))
    with pytest.raises(InputError, match='no column "unit_price"'):
        table(write("customer_id,order_date,quantity\n"))
    with pytest.raises(InputError, match=r'no column "amount".*columns\.amount'):
        table(write("customer_id,order_date,total\n"))


@pytest.mark.parametrize(
    ("names", "expected"), [("Paid Back,returned", [1, 2]), ("refund,returned", [1, "2"])]
)
def test_aliases_are_typed_where_the_name_is_absent(table, write, names, expected):
    (row,) = table(write(f"customer_id,order_date,amount,{names}\na,2024-03-01,5,1,2\n"))
    assert [row[name] for name in names.split(",")] == expected


def test_a_column_asked_for_twice_is_typed(table, write):
    path = write("customer_id,order_date,amount\na,2024-03-01,5\n")
    assert table(path, [Column("a", "amount", Kind.TEXT), *COLUMNS])[0]["amount"] == 5


def test_each_row_of_a_glob_names_its_file(table, write, tmp_path):
    paths = [write(f"customer_id,order_date,amount\n{n},2024-03-01,5\n", f"{n}.csv") for n in "ab"]
    assert sorted(row["seg_file"] for row in table(tmp_path / "*.csv")) == paths
    write("customer_id,order_date,quantity,unit_price\nc,2024-03-01,1,5\n", "c.csv")
    with pytest.raises(InputError, match=r'c\.csv has no column "amount"'):
        table(tmp_path / "*.csv")
