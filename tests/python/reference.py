"""The documented scoring rule in plain Python, to hold the SQL against."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate


def quantile_bins(values, levels=5):
    """Each distinct value's bin."""
    counts = sorted(Counter(values).items())
    if len(counts) <= levels:
        return {value: place for place, (value, _) in enumerate(counts, start=1)}
    bins = {}
    for number in range(1, levels):
        later = levels - number
        share = Fraction(sum(count for _, count in counts), later + 1)
        sizes = accumulate(count for _, count in counts[: len(counts) - later])
        misses = [abs(size - share) for size in sizes]
        size = misses.index(min(misses)) + 1
        bins |= {value: number for value, _ in counts[:size]}
        counts = counts[size:]
    return bins | {value: levels for value, _ in counts}
