"""The bundled maps: every code has a segment, and every claim holds for each of its codes."""

import csv
import re
from itertools import product

import pytest

from builds import PROJECT

MAPS = ["seg_default_segment_map", "seg_one_time_segment_map"]
# What each phrase claims of the three scores. Scores are relative, so only a frequency score above
# 1 says anything absolute. Longer phrases come before those that they contain.
CLAIMS = {
    "they have middling or high spend, or are repeat buyers among the very latest":
        lambda r, f, m: m >= 3 or (f >= 2 and r == 5),
    "their order count is the lowest, which may be one order, or else high":
        lambda r, f, m: f == 1 or f >= 4,
    "a middling or high order count or else high spend": lambda r, f, m: f >= 3 or m >= 4,
    "neither among the more recent nor the very longest away": lambda r, f, m: r in (2, 3),
    "neither among the very latest nor the longest away": lambda r, f, m: r in (3, 4),
    "not among the longest away": lambda r, f, m: r >= 3,
    "not among the more recent": lambda r, f, m: r <= 3,
    "among the very latest": lambda r, f, m: r == 5,
    "among the more recent": lambda r, f, m: r >= 4,
    "among the longest away": lambda r, f, m: r <= 2,
    "the very longest away": lambda r, f, m: r == 1,
    "repeat buyers": lambda r, f, m: f >= 2,
    "bought once": lambda r, f, m: f == 1,
    "not the highest order count": lambda r, f, m: f <= 4,
    "a middling or high order count": lambda r, f, m: f >= 3,
    "a low or middling order count": lambda r, f, m: f <= 3,
    "a high order count": lambda r, f, m: f >= 4,
    "a low order count": lambda r, f, m: f <= 2,
    "middling or high spend": lambda r, f, m: m >= 3,
    "low or middling spend": lambda r, f, m: m <= 3,
    "high spend": lambda r, f, m: m >= 4,
    "low spend": lambda r, f, m: m <= 2,
}  # fmt: skip


def read_map(name):
    with (PROJECT / "seeds" / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


def scores_of(row):
    every = product(range(1, 6), repeat=3)
    return [each for each in every if re.fullmatch(row["pattern"], "".join(map(str, each)))]


@pytest.mark.parametrize("name", MAPS)
def test_every_code_matches_one_pattern(name):
    matched = [scores for row in read_map(name) for scores in scores_of(row)]
    assert sorted(matched) == list(product(range(1, 6), repeat=3))


@pytest.mark.parametrize(
    "row", [row for name in MAPS for row in read_map(name)], ids=lambda row: row["segment"]
)
def test_a_meaning_is_true_of_every_code(row):
    unchecked = row["meaning"].lower()
    for phrase, holds in CLAIMS.items():
        if phrase in unchecked:
            assert [scores for scores in scores_of(row) if not holds(*scores)] == [], phrase
            unchecked = unchecked.replace(phrase, "")
    assert set(re.findall(r"\w+", unchecked)) <= {"with", "and", "but"}


@pytest.mark.parametrize("name", MAPS)
def test_an_offer_is_only_ever_a_test(name):
    actions = [row["suggested_action"] for row in read_map(name)]
    offers = [action for action in actions if "offer" in action.lower()]
    assert offers
    assert all("against a control group" in action for action in offers)


def test_only_the_one_time_map_takes_the_lowest_score_for_one_order():
    assert not any("once" in row["meaning"] for row in read_map("seg_default_segment_map"))


def test_the_build_points_to_the_one_time_map_only_where_most_buy_once(olist, demo):
    assert "92,102 of 94,990 customers bought once" in olist.output
    assert olist.output.count("set seg_segment_map: seg_one_time_segment_map") == 1
    assert demo.value("select avg((frequency = 1)::int) from seg_rfm_customers") < 0.8
    assert "customers bought once" not in demo.output


def test_olists_descriptions_hold_every_member(olist):
    customers = olist.frame("from seg_rfm_customers").groupby("segment")
    segments = olist.rows("select segment, description from seg_rfm_segments")
    assert len(segments) == 11
    for segment, description in segments:
        parts = description.replace(",", "").split("; ")
        for column, part in zip(["recency_days", "frequency", "monetary"], parts, strict=True):
            ends = [float(number) for number in re.findall(r"[-.\d]+", part)]
            values = customers.get_group(segment)[column]
            assert ends[0] <= values.min() < ends[0] + 1, description
            assert ends[-1] - 1 < values.max() <= ends[-1], description
