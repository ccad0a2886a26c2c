"""Each algorithm, ours and the peers'.

A contender imports what it needs and returns the work to time. That work returns an answer, which
a judge compares with the first peer's.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from dbt_segmentation.arrays import Integers, Points

Work = Callable[[], Any]
KS = range(2, 13)
EPS, MIN_SAMPLES, K = 0.3, 6, 4


def our_sweep(points: Points) -> Work:
    from dbt_segmentation.methods.sweep import sweep

    return lambda: [each.centroids for each in sweep(points, [1, *KS])[1:]]


def sklearn_sweep(points: Points) -> Work:
    from sklearn.cluster import KMeans

    return lambda: [KMeans(k, n_init=10, random_state=0).fit(points).cluster_centers_ for k in KS]


def faiss_sweep(points: Points) -> Work:
    import faiss

    def centroids(k: int) -> Any:
        model = faiss.Kmeans(points.shape[1], k, nredo=10, seed=0)
        model.train(single)
        return model.centroids

    single = np.ascontiguousarray(points, dtype=np.float32)
    return lambda: [centroids(k) for k in KS]


def judge_sweep(points: Points, answer: Any, reference: Any) -> str:
    from scipy.cluster.vq import vq

    ours, theirs = (
        np.array([(vq(points, each.astype(float))[1] ** 2).sum() for each in centroids])
        for centroids in (answer, reference)
    )
    excess = ours / theirs - 1
    return f"inertia {excess.mean():+.2%} on average, {excess.max():+.2%} at worst"


def our_ward(points: Points) -> Work:
    from dbt_segmentation.methods import agglomerative

    return lambda: agglomerative.fit(points, "ward", K, None).labels


def fastcluster_ward(points: Points) -> Work:
    from fastcluster import linkage_vector
    from scipy.cluster.hierarchy import fcluster

    return lambda: fcluster(linkage_vector(points, "ward"), K, "maxclust")


def our_dbscan(points: Points) -> Work:
    from dbt_segmentation.methods import dbscan

    return lambda: dbscan.fit(points, EPS, MIN_SAMPLES).labels


def sklearn_dbscan(points: Points) -> Work:
    from sklearn.cluster import DBSCAN

    return lambda: DBSCAN(EPS, min_samples=MIN_SAMPLES, n_jobs=-1).fit_predict(points)


def pypi_dbscan(points: Points) -> Work:
    from dbscan import DBSCAN

    return lambda: DBSCAN(points, eps=EPS, min_samples=MIN_SAMPLES)[0]


def judge_labels(points: Points, answer: Any, reference: Any) -> str:
    from sklearn.metrics import adjusted_rand_score

    agreement = adjusted_rand_score(answer, reference)
    return f"adjusted Rand {agreement:.4f}, {np.sum(answer == -1):,} noise"


def our_kmedoids(points: Points) -> Work:
    from dbt_segmentation.methods.base import Task
    from dbt_segmentation.methods.kmedoids import KMedoids
    from dbt_segmentation.methods.sweep import Search, Sweep

    return lambda: KMedoids(k=K).fit(Task(points, len(points), Sweep(points, Search()))).anchors


def pypi_kmedoids(points: Points) -> Work:
    from kmedoids import fasterpam
    from sklearn.metrics import pairwise_distances

    return lambda: points[fasterpam(pairwise_distances(points), K, random_state=0).medoids]


def judge_medoids(points: Points, answer: Any, reference: Any) -> str:
    from scipy.cluster.vq import vq

    return f"loss {vq(points, answer)[1].sum() / vq(points, reference)[1].sum() - 1:+.2%}"


def _kmeans_labels(points: Points) -> Integers:
    from dbt_segmentation.methods import kmeans
    from dbt_segmentation.methods.sweep import sweep

    return kmeans.fit(points, sweep(points, [1, K])[-1]).labels


def our_silhouette(points: Points) -> Work:
    from dbt_segmentation.kernels.silhouette import silhouettes, summarise

    labels, everyone = _kmeans_labels(points), np.ones(len(points), dtype=np.bool_)
    return lambda: silhouettes(points, labels, summarise(points, labels), everyone).mean()


def exact_silhouette(points: Points, sample_size: int | None = None) -> Work:
    from sklearn.metrics import silhouette_score

    labels = _kmeans_labels(points)
    return lambda: silhouette_score(points, labels, sample_size=sample_size, random_state=0)


def sampled_silhouette(points: Points) -> Work:
    return exact_silhouette(points, 10_000)


def judge_silhouette(points: Points, answer: Any, reference: Any) -> str:
    return f"mean {answer:.4f}, off by {abs(answer - reference):.4f}"


def our_everything(points: Points) -> Work:
    """All that a build does to a set of points, for shapes on which peers do not finish."""
    parts = [each(points) for each in (our_sweep, our_ward, our_dbscan, our_silhouette)]
    return lambda: [part() for part in parts]


def peer_script() -> str:
    """The default build's job on Olist, by the fastest peer for each step."""
    from scipy.cluster.vq import vq
    from sklearn.metrics import silhouette_score

    from benchmarks import rfm_peers

    orders = rfm_peers.olist_orders().collect().lazy()
    for held_out_days in (0, 90):
        rfm_peers.with_lifetimes(orders, held_out_days)
    rfm = rfm_peers.polars_rfm(orders)
    values = rfm.select("recency", "frequency", "monetary").to_numpy().astype(float)
    values[:, 1:] = np.log1p(values[:, 1:])
    points = np.ascontiguousarray((values - values.mean(axis=0)) / values.std(axis=0))
    centroids = faiss_sweep(points)()[KS.index(K)].astype(float)
    for labels in (vq(points, centroids)[0], fastcluster_ward(points)(), pypi_dbscan(points)()):
        silhouette_score(points, labels, sample_size=10_000, random_state=0)
    return f"{len(rfm):,} customers"
