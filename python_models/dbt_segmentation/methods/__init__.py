"""The clustering methods. A new one is a module with a `Method`, and a line in the registry."""

from dbt_segmentation.methods.agglomerative import Agglomerative
from dbt_segmentation.methods.base import Method
from dbt_segmentation.methods.dbscan import Dbscan
from dbt_segmentation.methods.kmeans import KMeans

METHODS: dict[str, type[Method]] = {
    "kmeans": KMeans,
    "agglomerative": Agglomerative,
    "dbscan": Dbscan,
}
DEFAULT_METHODS = ("kmeans", "agglomerative", "dbscan")
