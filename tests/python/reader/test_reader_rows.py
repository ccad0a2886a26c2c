"""Which rows are data: totals, notes, quotes and numbering. All the data is made up."""

import pytest

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import Column, Kind, Source, read, read_table

PEOPLE = ["Ada,3,100", "Bo,4,250", "Cy,5,90", "Dee,2,400", "Eli,6,180"]
NAME = Column("name", "name", Kind.ID)
ORDERS = ["1,ann,2024-03-01,10", "2,bob,2024-03-02,20", "3,cy,2024-04-01,40", "4,ann,2024-04-02,5"]
ORDER_COLUMNS = [
    Column("customer", "customer", Kind.ID),
    Column("day", "day", Kind.TIMESTAMP),
    Column("amount", "amount", Kind.MONEY, required=False),
    Column("quantity", "quantity", Kind.FACTOR, unless="amount"),
    Column("price", "price", Kind.FACTOR, unless="amount"),
]


def inserted(rows, extra):
    """The rows, with each extra one before the row at its position."""
    return [
        line for at in range(len(rows) + 1) for line in [*extra.get(at, []), *rows[at : at + 1]]
    ]


@pytest.fixture
def kept(session, write):
    """The values of the first column asked for, and the count of rows left out."""

    def kept(lines, columns):
        rows = read_table(session, Source(path=write("\n".join(lines) + "\n")), columns)
        values, counts = zip(
            *rows.select(columns[0].source, "seg_skipped_rows").fetchall(), strict=True
        )
        return list(values), *set(counts)

    return kept


@pytest.mark.parametrize(
    "totals",
    [
        {},
        {0: ["Total,20,1020"]},
        {5: ["Total,4,1020", "Average,4,204"]},
        {5: ['Summe,,"1,020.00"']},
        {3: ["Grand total,20,1020"]},
        {2: ["Subtotal,7,350"], 4: ["Subtotal,7,490"], 5: ["Subtotal,6,180", "Total,20,1020"]},
        {0: ["North total,7,350"], 2: ["South total,13,670"]},
        {5: ["Total,,"]},
        {5: ["Generated on 5 March", "Total,20,1020", "(5 rows)"]},
        {2: ["name,visits,spend"]},
    ],
    ids=str,
)
def test_totals_are_left_out_wherever_they_stand_and_counted(kept, totals):
    assert kept(["name,visits,spend", *inserted(PEOPLE, totals)], [NAME]) == (
        ["Ada", "Bo", "Cy", "Dee", "Eli"],
        sum(map(len, totals.values())),
    )


@pytest.mark.parametrize(
    "extra",
    [
        {5: ["Suma,35,180"]},
        {5: ["Suma,,"]},
        {0: ["Total Wine,9,5000"]},
        {1: ["Summa,3,100"]},  # equals her one neighbour
        {2: ["Suma,1,3.50"]},  # adds up only if the point is ignored
        {2: ["Suma,7,120"]},  # only the visits add up
    ],
    ids=str,
)
def test_no_row_is_left_out_for_a_word_alone(kept, extra):
    rows = inserted(PEOPLE, extra)
    assert kept(["name,visits,spend", *rows], [NAME]) == ([row.split(",")[0] for row in rows], 0)


def test_a_total_may_include_a_customer_called_suma(kept):
    names, count = kept(["name,visits,spend", *PEOPLE, "Suma,1,30", "Total,21,1050"], [NAME])
    assert (names[-2:], count) == (["Eli", "Suma"], 1)


@pytest.mark.parametrize(
    "totals",
    [
        {4: ["9999,Total,2024-04-30,75"]},
        {0: ["Total,,2024-04-30,75.01"]},
        {2: [",March total,2024-03-31,30"], 4: [",April total,2024-04-30,45"]},
        {1: ["Subtotal,,,10"]},
    ],
    ids=str,
)
def test_totals_never_count_as_orders(kept, totals):
    found = kept(["order,customer,day,amount", *inserted(ORDERS, totals)], ORDER_COLUMNS)
    assert found == (["ann", "bob", "cy", "ann"], len(totals))


def test_the_total_of_a_single_order(kept):
    rows = ["order,customer,day,amount", ORDERS[0], ",Total,2024-03-01,10"]
    assert kept(rows, ORDER_COLUMNS) == (["ann"], 1)


def test_a_customer_keeps_an_order_that_adds_up_by_chance(kept):
    rows = inserted(ORDERS, {2: ["5,Suma,2024-03-03,30"], 4: ["6,Suma,2024-04-03,7"]})
    assert kept(["order,customer,day,amount", *rows], ORDER_COLUMNS)[1] == 0


@pytest.mark.parametrize("total", ["1;8,5", "5;", "5;3,5"])
def test_totals_of_quantities_and_prices(kept, total):
    rows = ["a;2024-03-01;2;2", "b;2024-03-02;3;1,5", f"Total;2024-03-31;{total}"]
    assert kept(["customer;day;quantity;price", *rows], ORDER_COLUMNS) == (["a", "b"], 1)


def test_parquet_and_each_file_of_a_glob_have_their_own_totals(session, write, tmp_path):
    path = write("\n".join(["name,visits,spend", *PEOPLE, "Total,20,1020"]), "a.csv")
    session.execute(f"copy (from '{path}') to '{tmp_path}/b.parquet'")
    rows = read_table(session, Source(path=str(tmp_path / "*")), [NAME])
    measures = "count(*), sum(spend::int), min(seg_skipped_rows)"
    assert rows.aggregate(measures).fetchall() == [(10, 2040, 2)]


@pytest.mark.parametrize(
    "titles",
    [
        ["Plain mug", '"Best mug', "Tea towel", "Kettle", 'Pan 12"', "Spoon"],
        ['"Best" mug', 'The "best" mug', '"A" and "B"'],
        ['"Best mug', 'Pan 12"'],
        ["Spoon", '"Best mug'],
    ],
)
@pytest.mark.parametrize("is_last", [False, True])
def test_tab_separated_rows_need_not_escape_quotes(session, write, titles, is_last):
    rows = [(f"c{at}", title, str(at)) for at, title in enumerate(titles)]
    lines = [(a, c, b) if is_last else (a, b, c) for a, b, c in [("id", "title", "n"), *rows]]
    path = write("".join("\t".join(line) + "\r\n" for line in lines), "report.txt")
    columns = [Column(name, name, Kind.TEXT) for name in ("id", "title", "n")]
    assert read(session, Source(path=path), columns).fetchall() == rows


def test_tab_separated_rows_may_still_be_quoted(session, write):
    path = write('id\tn\tnote\na\t1\t"one\n\ntwo"\nb\t2\t"a\tb"\n"c"\t3\t"5"" pan"\n')
    notes = read(session, Source(path=path), [Column("note", "note", Kind.TEXT)]).fetchall()
    assert notes == [("one\n\ntwo",), ("a\tb",), ('5" pan',)]


def test_rows_without_ids_can_be_numbered(session, write):
    source = Source(path=write("Shop\nage,spend\n20,100\n\n22,501\n24,902\nTotal,1503\n"))
    spend = Column("spend", "spend", Kind.FEATURE)
    with pytest.raises(InputError, match=r'no column "id".*id: false'):
        read(session, source, [Column("id", "id", Kind.ID, setting="id", can_number=True), spend])
    numbered = [Column("id", None, Kind.ID), spend]
    assert read(session, source, numbered).fetchall() == [("1", 100), ("2", 501), ("3", 902)]
    with pytest.raises(InputError, match="only for a file"):
        read(session, Source(table="customers"), numbered)
