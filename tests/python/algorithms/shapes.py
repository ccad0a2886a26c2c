"""Made-up point sets in the shapes that trouble clustering kernels."""

import numpy as np

SHAPES = ["blobs", "lattice", "duplicates", "discrete_column", "far_outlier"]


def make(shape, rows, dimensions, seed=0):
    random = np.random.default_rng(seed)
    centres = random.normal(scale=3, size=(5, dimensions))
    points = centres[random.integers(5, size=rows)] + random.normal(size=(rows, dimensions))
    if shape == "lattice":
        points = np.round(points * 2) / 2
    elif shape == "duplicates":
        points = points[random.integers(rows // 3, size=rows)]
    elif shape == "discrete_column":
        points[:, 0] = random.geometric(0.6, size=rows)
    elif shape == "far_outlier":
        points[rows // 2] = 1e12
    return points


def shop(rows, seed=0):
    """Standardised recency, log frequency and log spend."""
    random = np.random.default_rng(seed)
    frequency = random.geometric(0.7, size=rows)
    spend = np.round(frequency * random.lognormal(4, 0.8, size=rows), 2)
    recency = np.floor(730 * random.beta(1, frequency))
    points = np.column_stack([recency, np.log1p(frequency), np.log1p(spend)])
    return (points - points.mean(axis=0)) / points.std(axis=0)


def is_same_partition(first, second):
    pairs = set(zip(first.tolist(), second.tolist(), strict=True))
    return len(pairs) == len(set(first.tolist())) == len(set(second.tolist()))
