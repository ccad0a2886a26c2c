"""Numbers, money, ids and dates, one column at a time."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dbt_segmentation.errors import InputError
from dbt_segmentation.reader import Kind

few_examples = settings(
    max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture]
)

POINT = {
    "1,234.50": "1234.5", "1,234": "1234", "1.234": "1.234", "(12.50)": "-12.5", "12.50-": "-12.5",
    "1'234.5": "1234.5", "1\u00a0234": "1234", "12,34,567.8": "1234567.8", ".5": "0.5", "5.": "5",
    "\u22123": "-3", "+4": "4", "1.5e3": "1500", "'-7": "-7", ' ="8" ': "8", "0.00005": "0.0001",
    "99999999999999.9999": "99999999999999.9999", "NA": None, "n/a": None, "NULL": None,
    "NaN": None, "": None,
}  # fmt: skip
COMMA = {
    "1.234,5": "1234.5",
    "1.234": "1234",
    "1,234": "1.234",
    "1\u202f234,5": "1234.5",
    "-7": "-7",
}


@pytest.mark.parametrize(
    "cases",
    [
        POINT,
        COMMA,
        {"1.234": "1234", "12,5": "12.5", "1.234.567": "1234567"},
        {"1.234.567": "1234567", "12": "12"},
        {"0.125": "0.125", "1.234": "1.234"},
        {"1 234,567": "1234.567", "1,234": "1.234"},
        {"$1,234": "1234", "-$5": "-5", "$-6": "-6", "($7)": "-7", "$ (8)": "-8", "$ - ": "0"},
        {"R$ 1.234,56": "1234.56", "-R$ 2,00": "-2"},
        {"12,50 €": "12.5", "3,00- €": "-3", "4": "4"},
        {"Rs.100": "100", "Rs. 2.50": "2.5"},
        {"100 kr.": "100", "2,50 kr.": "2.5"},
        {"EUR 5.5": "5.5", "6EUR": "6"},
    ],
)
def test_money_is_exact(column, cases):
    assert column(Kind.MONEY, cases) == [text and Decimal(text) for text in cases.values()]


@few_examples
@given(
    cents=st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=8),
    marks=st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]),
    form=st.sampled_from(["{}{}", "{}€{}", "{}{} zł"]),
)
def test_any_amount_survives_any_style(column, cents, marks, form):
    amounts = [Decimal(count) / 100 for count in cents]
    style = str.maketrans(",.", marks)
    texts = [form.format("-" * (x < 0), f"{abs(x):,.2f}".translate(style)) for x in amounts]
    assert column(Kind.MONEY, texts) == amounts


def test_the_stated_decimal_mark_settles_it(column):
    assert column(Kind.NUMBER, ["1.234", "5"], decimal_separator=",") == [1234, 5]
    assert column(Kind.NUMBER, ["1.234", "5"], decimal_separator=".") == [1.234, 5]
    assert column(Kind.NUMBER, ["1,234", "$1,234"], decimal_separator=",") == [1.234, 1.234]
    with pytest.raises(InputError, match=r'"12.5".*seg_orders.decimal_separator'):
        column(Kind.NUMBER, ["1,5", "12.5"], decimal_separator=",")


def test_features_are_numbers_or_text(column):
    assert column(Kind.FEATURE, ["1,5", "NA", "12,5 %", "TRUE", "false"]) == [
        1.5,
        None,
        0.125,
        1,
        0,
    ]
    assert column(Kind.FEATURE, ["PhD", "NA", "SKU100", "2"]) == ["PhD", "NA", "SKU100", "2"]
    assert column(Kind.FEATURE, ["", "NA"]) == [None, None]
    assert column(Kind.FEATURE, ["02134", "10001"]) == ["02134", "10001"]
    assert column(Kind.NUMBER_OR_TEXT, ["2024-03-01"]) == ["2024-03-01"]


def test_ids(column):
    cases = {
        "007": "007", "7": "7", "17850.0": "17850", " A@Example.com ": "a@example.com", "Ab": "Ab",
        "12e45": "12e45", '="0042"': "0042", "1.10": "1.10", "12.000": "12.000", "NULL": "NULL",
        "12345678901234567890": "12345678901234567890", "\u00a0": None, "한\u3000": "한",
    }  # fmt: skip
    assert column(Kind.ID, cases) == list(cases.values())


@pytest.mark.parametrize(
    "cases",
    [
        {"03/04/2024": "2024-04-03", "13-4-24": "2024-04-13", "5.6.2024": "2024-06-05", "NA": None},
        {"03/04/2024": "2024-03-04", "4/13/2024": "2024-04-13", "2024-05-06": "2024-05-06"},
        {"03/03/2024": "2024-03-03", "": None},
        {"15/03/24": "2024-03-15", "16/03/24": "2024-03-16"},
        {"99/03/15": "1999-03-15", "01/02/03": "2001-02-03"},
        {"01-Mar-24": "2024-03-01", "02-Mar-24": "2024-03-02"},
        {"01-Mar-24": "2024-03-01", "01-Apr-24": "2024-04-01"},
        {
            "March 4th, 2024": "2024-03-04", "Mon, 4 Mar 2024": "2024-03-04",
            "Sept. 5 2024": "2024-09-05", "04MAR2024": "2024-03-04", "4. März 2024": "2024-03-04",
            "4 de marzo de 2024": "2024-03-04", "2024年3月4日": "2024-03-04",
            "2024. 3. 4.": "2024-03-04", "2024/3/4": "2024-03-04", "20240304": "2024-03-04",
            "45355": "2024-03-04", "45355.75": "2024-03-04 18:00",
        },
        {
            "3/13/2024 12:05 AM": "2024-03-13 00:05", "3/13/2024 12:05 PM": "2024-03-13 12:05",
            "3/13/2024, 1:05:09\u202fp.m.": "2024-03-13 13:05:09", "3/14/2024": "2024-03-14",
            "3/13/2024 23:59:59.5": "2024-03-13 23:59:59.5", "3/13/24 0:00": "2024-03-13",
        },
        {
            "2024-03-01T01:30:00Z": "2024-02-29 22:30", "2024-03-01 01:30": "2024-03-01 01:30",
            "2024-03-01 10:15:00 -0500": "2024-03-01 12:15", "1709256600": "2024-02-29 22:30",
            "2024-03-01T10:15:00.250+05:30": "2024-03-01 01:45:00.25",
            "1709256600000": "2024-02-29 22:30", "2024-03-01 01:30:00+00": "2024-02-29 22:30",
            "Mar 1, 2024 11:00:00 PM PST": "2024-03-02 04:00",
            "2024-03-01 9:00": "2024-03-01 09:00",
        },
    ],
)  # fmt: skip
def test_dates(column, cases):
    assert column(Kind.TIMESTAMP, cases, time_zone="America/Sao_Paulo") == [
        text and datetime.fromisoformat(text) for text in cases.values()
    ]


@few_examples
@given(
    moments=st.lists(st.datetimes(datetime(1990, 1, 1), datetime(2030, 1, 1)), max_size=6),
    minutes=st.sampled_from([-480, -210, 0, 345, 840]),
    form=st.sampled_from(["%d.%m.%Y %H:%M:%S%z", "%m/%d/%y %I:%M:%S %p %z", "%d %B %Y %X %z"]),
)
def test_any_moment_survives_any_style(column, moments, minutes, form):
    zone = timezone(timedelta(minutes=minutes))
    zoned = [x.replace(microsecond=0, tzinfo=zone) for x in [*moments, datetime(1999, 12, 31)]]
    texts = [moment.strftime(form) for moment in zoned]
    assert column(Kind.TIMESTAMP, texts, time_zone="Europe/Berlin") == [
        moment.astimezone(ZoneInfo("Europe/Berlin")).replace(tzinfo=None) for moment in zoned
    ]


@pytest.mark.parametrize(
    ("date_format", "text", "expected"),
    [
        ("%d/%m/%Y", "03/04/2024", "2024-04-03"),
        ("%m/%d/%Y", "3-4-24 10:00", "2024-03-04 10:00"),
        ("%d/%m/%Y", "03/04/24", "2024-04-03"),
        ("%d/%m/%Y", "2024-03-04", "2024-03-04"),
        ("DD/MM/YYYY", "03/04/2024", "2024-04-03"),
        ("%y/%m/%d", "24/03/04", "2024-03-04"),
        ("%Y-%d-%m", "2024-03-04 10:00", "2024-04-03 10:00"),
        ("%d%m%Y", "20122012", "2012-12-20"),
        ("%d/%m/%Y %Hh%M %z", "03/04/2024 10h30 +0200", "2024-04-03 08:30"),
    ],
)
def test_the_stated_date_format_settles_it(column, date_format, text, expected):
    assert column(Kind.TIMESTAMP, [text], date_format=date_format) == [
        datetime.fromisoformat(expected)
    ]


@pytest.mark.parametrize("date_format", [None, "%b %d, %Y, %H:%M:%S %p", "%b %d, %Y, %I:%M:%S %p"])
def test_a_24_hour_clock_may_carry_am_and_pm(column, date_format):
    times = {"9:05:00 AM": (9, 5), "17:40:00 PM": (17, 40), "0:10:00 AM": (0, 10)}
    times |= {"12:30:00 PM": (12, 30), "5:40:00 PM": (17, 40), "23:59 p.m.": (23, 59)}
    texts = [f"Mar 14, 2024, {time}" for time in times]
    assert column(Kind.TIMESTAMP, texts, date_format=date_format) == [
        datetime(2024, 3, 14, *time) for time in times.values()
    ]


@pytest.mark.parametrize(
    ("kind", "texts", "message"),
    [
        (Kind.MONEY, ["1.234", "5"], '"1.234".*seg_orders.decimal_separator'),
        (Kind.MONEY, ["1,234", "5"], '"1,234".*seg_orders.decimal_separator'),
        (Kind.MONEY, ["1.5", "2,5"], 'mixes.*"1.5".*"2,5"'),
        (Kind.MONEY, ["€100", "¥100"], '"¥", "€".*in a model'),
        (Kind.MONEY, ["$1 USD", "$1 CAD"], "CAD.*USD"),
        (Kind.MONEY, ["1", "1,23,4", "--5", "(-5)", "1 2", "5%", "true", "inf", "1_0"], "8 values"),
        (Kind.MONEY, ["100000000000000"], "too large"),
        (Kind.NUMBER, ["1e999"], "too large"),
        (Kind.FEATURE, ["1", "2", "3", "many"], '1 value.*"many"'),
        (Kind.FEATURE, ["2024-03-01"], "days in a model"),
        (Kind.ID, ["1", "1.23457E+11"], '"1.23457E.11"'),
        (Kind.ID, ["1,23457E+11", "#N/A"], "2 values"),
        (Kind.TIMESTAMP, ["03/04/2024", "05/06/2024"], '"03/04/2024".*seg_orders.date_format'),
        (Kind.TIMESTAMP, ["24/03/15", "24/03/16"], "more than one order"),
        (Kind.TIMESTAMP, ["13/04/2024", "04/13/2024"], "mixes"),
        (
            Kind.TIMESTAMP,
            [f"2024-{day:02}-04" if day <= 12 else f"{day}/04/2024" for day in range(1, 31)],
            "swapped day and month",
        ),
        (Kind.TIMESTAMP, ["2024-02-30", "soon", "2024-03", "7", "2024-03-01 25:00"], "5 values"),
        (Kind.TIMESTAMP, ["2024-03-01 13:00 AM", "2024-03-01 10:00 PST"], "1 value that cannot"),
        (
            Kind.TIMESTAMP,
            ["2024-03-01 10:00 CST", "1 Mar 2024 1:00 PM AEDT", "2024-03-01 10:00 Asia/Tokyo"],
            "3 values with a time zone.*offsets",
        ),
    ],
)
def test_doubtful_values_are_refused(column, kind, texts, message):
    with pytest.raises(InputError, match=f'values.csv: column "Value" .*{message}'):
        column(kind, texts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"date_format": "%d/%m/%Y"}, '"04/13/2024.*write them as "%d/%m/%Y"'),
        ({"date_format": "%d/%m/%Y %Q"}, "date_format must"),
        ({"date_format": "iso"}, "date_format must"),
        ({"time_zone": "Mars"}, "time zone must"),
        ({"encoding": "klingon"}, "encoding must"),
        ({"decimal_separator": ";"}, "decimal_separator must"),
    ],
)
def test_wrong_options_are_refused(column, options, message):
    with pytest.raises(InputError, match=message):
        column(Kind.TIMESTAMP, ["04/13/2024 10:00Z"], **options)


@pytest.mark.parametrize(
    ("kind", "sql", "expected"),
    [
        (Kind.ID, "17850.0::double", "17850"),
        (Kind.ID, "17850::decimal(12, 3)", "17850"),
        (Kind.ID, "9007199254740993", "9007199254740993"),
        (Kind.ID, "'nan'::double", None),
        (Kind.ID, "' A@b.c'::enum(' A@b.c')", "a@b.c"),
        (Kind.TEXT, "1.5::double", "1.5"),
        (Kind.NUMBER, "true", 1),
        (Kind.NUMBER, "'nan'::float", None),
        (Kind.FEATURE, "1.234", 1.234),
        (Kind.FEATURE, "null", None),
        (Kind.MONEY, "1234.56::float", Decimal("1234.56")),
        (Kind.MONEY, "'1.234,5'", Decimal("1234.5")),
        (Kind.TIMESTAMP, "timestamptz '2024-03-01 01:30:00+00'", datetime(2024, 2, 29, 22, 30)),
        (Kind.TIMESTAMP, "timestamp_ns '2024-03-01 01:30:00'", datetime(2024, 3, 1, 1, 30)),
        (Kind.TIMESTAMP, "date '2024-03-01'", datetime(2024, 3, 1)),
        (Kind.TIMESTAMP, "20240301", datetime(2024, 3, 1)),
        (Kind.TIMESTAMP, "null", None),
    ],
)
def test_typed_columns(typed, kind, sql, expected):
    assert typed(kind, sql, time_zone="America/Sao_Paulo") == expected


@pytest.mark.parametrize(
    ("kind", "sql", "message"),
    [
        (Kind.ID, "1234567890123456789::double", "as text"),
        (Kind.NUMBER, "'inf'::double", "infinite"),
        (Kind.MONEY, "1e14::double", "too large"),
        (Kind.MONEY, "date '2024-03-01'", "as money"),
        (Kind.FEATURE, "date '2024-03-01'", "days in a model"),
        (Kind.TIMESTAMP, "'infinity'::date", "infinity"),
    ],
)
def test_typed_columns_are_refused_too(typed, kind, sql, message):
    with pytest.raises(InputError, match=message):
        typed(kind, sql)
