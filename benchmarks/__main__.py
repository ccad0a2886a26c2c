"""The benchmarks, each printed as rows of a Markdown table."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

import numpy as np

from benchmarks import campaigns, forecast, inputs, kernels, sql_half
from benchmarks.inputs import MILLION, SHAPES, shop
from benchmarks.runs import (
    Run,
    build,
    build_until,
    contender,
    medians,
    part_of,
    program,
    query,
    show,
)
from dbt_segmentation.methods import METHODS

RETAIL = {"path": inputs.RETAIL, "columns": inputs.RETAIL_COLUMNS}


def whole() -> None:
    """The default build of Olist against a script of the fastest peers."""
    olist = {"path": inputs.OLIST}
    runs = medians(
        partial(build, seg_olist=olist),
        partial(build, is_first=False, seg_olist=olist),
        partial(contender, "kernels", "peer_script", is_whole=True),
    )
    for who, run in zip(("first build", "next build", "peer script"), runs, strict=True):
        show("Olist", who, run, runs[0])


def algorithms() -> None:
    """Each algorithm against its peers. Answers are judged by the first peer's."""
    for points, judge, *names in [
        ("olist", "sweep", "our_sweep", "sklearn_sweep", "faiss_sweep"),
        ("one-time", "sweep", "our_sweep", "sklearn_sweep", "faiss_sweep"),
        ("olist-logged", "labels", "our_ward", "fastcluster_ward"),
        ("olist", "labels", "our_dbscan", "sklearn_dbscan", "pypi_dbscan"),
        ("one-time", "labels", "our_dbscan", "pypi_dbscan"),
        ("olist", "silhouette", "our_silhouette", "exact_silhouette", "sampled_silhouette"),
    ]:
        values = np.load(path := inputs.points(points))
        runs = medians(*(partial(contender, "kernels", name, path) for name in names))
        for name, run in zip(names, runs, strict=True):
            verdict = getattr(kernels, f"judge_{judge}")(values, run.answer, runs[1].answer)
            show(f"{points}, {len(values):,} rows", name, replace(run, answer=verdict), runs[0])
    for points, name in [
        ("one-time", "our_ward"),
        *((shape, "our_everything") for shape in ("ties", "dense-blob", "far-outlier")),
    ]:
        show(points, name, replace(contender("kernels", name, inputs.points(points)), answer=None))


def methods() -> None:
    """Each method in a build, at 100k and 1M customers, and k-medoids against its peer."""
    values = np.load(path := inputs.points("sample"))
    names = ("our_kmedoids", "pypi_kmedoids")
    runs = medians(*(partial(contender, "kernels", name, path) for name in names))
    for name, run in zip(names, runs, strict=True):
        verdict = kernels.judge_medoids(values, run.answer, runs[1].answer)
        show(f"{len(values):,} rows", name, replace(run, answer=verdict), runs[0])
    for method in METHODS:
        base = None
        for count in (100_000, MILLION):
            people = {
                "path": inputs.wide_table(count, 4),
                "features": [f"feature_{number}" for number in range(4)],
                "algorithms": {method: {}},
            }
            run = build_until("int_seg__labelled_points", seg_clusterings={"people": people})
            run = part_of(run, ["int_seg__fits", "int_seg__labelled_points"])
            show(f"{method}, {count:,} customers", "fit and labels", run, base := base or run)


def scale() -> None:
    """Whole builds at 100k and 1M orders, with the report at each size."""
    for shape in SHAPES:
        bases: list[Run] = []
        for count in (100_000, MILLION):
            built = build(seg_orders={"path": shop(shape, count)})
            reported = program(
                "segmentation", "report", "--output", str(page := inputs.SCRATCH / "report.html")
            )
            reported = replace(reported, answer=f"{page.stat().st_size / 1e6:.1f} MB page")
            bases = bases or [built, reported]
            show(f"{shape}, {count:,} orders", "first build", built, bases[0])
            show(f"{shape}, {count:,} orders", "report", reported, bases[1])


def formats() -> None:
    """Whole builds from each file format."""
    for count, suffix in ((MILLION, "csv"), (100_000, "xlsx")):
        work = f"regulars, {count:,} orders"
        show(work, "parquet", base := build(seg_orders={"path": shop("regulars", count)}))
        show(work, suffix, build(seg_orders={"path": shop("regulars", count, suffix)}), base)


def features() -> None:
    """The demo, Online Retail, huge customers, a frozen model, the export and a wide table."""
    show("demo", "first build", build())
    show("Online Retail", "first build", build(seg_orders=RETAIL))
    work, orders = "five huge customers, 1M orders", {"path": shop("whales", MILLION)}
    show(work, "first build", base := build(seg_orders=orders))
    frozen = build(is_first=False, seg_orders=orders, seg_clusterings={"rfm": {"refit": False}})
    show(work, "frozen model", frozen, base)
    exported = build(is_first=False, seg_orders=orders, seg_export_path=inputs.SCRATCH / "export")
    show(
        work,
        "the export alone",
        Run(exported.model_seconds["int_seg__published_files"], exported.megabytes),
    )
    wide = {"path": inputs.wide_table(MILLION, 25), "features": [f"feature_{n}" for n in range(25)]}
    show("1M customers, 25 features", "first build", build(seg_clusterings={"wide": wide}))


def large() -> None:
    """Whole builds of ten million orders."""
    for shape in SHAPES:
        show(
            f"{shape}, 10M orders",
            "first build",
            build(seg_orders={"path": shop(shape, 10 * MILLION)}),
        )


def drift() -> None:
    """The share of customers who keep their k-means number, over 26 weekly builds."""
    earlier: dict[str, int] = {}
    shares = []
    for weeks_ago in range(25, -1, -1):
        as_of = date(2011, 12, 9) - timedelta(weeks=weeks_ago)
        run = build(
            "--select",
            "+seg_cluster_labels",
            is_first=not earlier,
            seg_orders=RETAIL,
            seg_as_of_date=as_of,
        )
        labels = dict(
            query(
                "select customer_id, cluster_id from seg_cluster_labels where algorithm = 'kmeans'"
            )
        )
        if earlier:
            shares.append(
                float(np.mean([labels[id_] == number for id_, number in earlier.items()]))
            )
            verdict = f"{shares[-1]:.1%} kept; clusters {sorted(set(labels.values()))}"
            show(f"Online Retail, {as_of}", "labels", replace(run, answer=verdict))
        earlier = labels
    print(f"\nMedian week {np.median(shares):.1%}, worst {min(shares):.1%}.")


def main() -> None:
    parts: list[Callable[[], None]] = [whole, algorithms, methods, scale, formats, features, large]
    parts += [sql_half.rfm, sql_half.history, sql_half.breadth, sql_half.postgres, drift]
    benchmarks = {each.__name__: each for each in parts}
    benchmarks |= {"forecast": forecast.main, "campaigns": campaigns.cost}
    benchmarks |= {"coverage": campaigns.coverage, "feed": campaigns.feed}
    listing = "\n".join(f"{name:11} {each.__doc__}" for name, each in benchmarks.items())
    parser = argparse.ArgumentParser(epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", help="the benchmarks to run; by default, all")
    names = parser.parse_args().names or list(benchmarks)
    if unknown := set(names) - set(benchmarks):
        parser.error(f"there is no benchmark named {', '.join(sorted(unknown))}")
    print("| Work | Who | Seconds | Against the first | Peak MB | Answer |\n|" + "---|" * 6)
    for name in names:
        benchmarks[name]()


if __name__ == "__main__":
    main()
