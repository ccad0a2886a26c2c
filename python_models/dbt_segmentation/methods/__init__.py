"""The clustering methods. A new one is a module with a `Method`, and a line in the registry."""

from dbt_segmentation.methods import (
    agglomerative,
    dbscan,
    divisive,
    gaussian_mixture,
    grid,
    hdbscan,
    kmeans,
    kmedians,
    kmedoids,
    optics,
)
from dbt_segmentation.methods.base import Method

# `names` go to the first of these if it is listed, since its clusters are the steadiest.
METHODS: dict[str, type[Method]] = {
    "kmeans": kmeans.KMeans,
    "agglomerative": agglomerative.Agglomerative,
    "dbscan": dbscan.Dbscan,
    "gaussian_mixture": gaussian_mixture.GaussianMixture,
    "divisive": divisive.Divisive,
    "optics": optics.Optics,
    "hdbscan": hdbscan.Hdbscan,
    "kmedoids": kmedoids.KMedoids,
    "kmedians": kmedians.KMedians,
    "grid": grid.Grid,
}
DEFAULT_METHODS = ("kmeans", "agglomerative", "dbscan")
