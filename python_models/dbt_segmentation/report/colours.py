"""Give each cluster a colour, and the same customers the same colour under every method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dbt_segmentation.arrays import NOISE
from dbt_segmentation.report import style
from dbt_segmentation.report.page import Key
from dbt_segmentation.report.warehouse import Row

_FEW_CLUSTERS = 6
_TINY_SHARE = 0.005


@dataclass(frozen=True)
class Group:
    """What charts draw as one: a cluster, the noise, or the small clusters together."""

    short_name: str
    key: Key
    clusters: Sequence[Row]

    @property
    def ids(self) -> list[int]:
        return [cluster.cluster_id for cluster in self.clusters]

    @property
    def short_key(self) -> Key:
        return Key(self.short_name, self.key.colour)

    def total(self, column: str) -> Any:
        values = [getattr(cluster, column) for cluster in self.clusters]
        return None if None in values else sum(values)


def cluster_label(cluster: Row) -> str:
    return f"{_short_name(cluster)} · {cluster.cluster_name}"


def _short_name(cluster: Row) -> str:
    return "Noise" if cluster.cluster_id == NOISE else str(cluster.cluster_id)


@dataclass(frozen=True)
class Painter:
    """Colours one clustering's results in turn, and remembers whom each colour stood for."""

    painted: list[tuple[set[int], str]] = field(default_factory=list)

    def groups(self, clusters: Sequence[Row], labels: Sequence[int | None]) -> list[Group]:
        """A colour for each cluster while colours last. Among many, tiny ones share one.

        The labels are the sampled customers', in the same order for every result.
        """
        by_size = sorted(
            (row for row in clusters if row.cluster_id != NOISE),
            key=lambda row: (-row.customer_count, row.cluster_id),
        )
        count = len(by_size)
        if count > _FEW_CLUSTERS:
            sizeable = max(3, sum(row.customer_share >= _TINY_SHARE for row in by_size))
            count = min(len(style.PALETTE), count if count - sizeable == 1 else sizeable)
        kept, small = sorted(by_size[:count], key=lambda row: row.cluster_id), by_size[count:]

        colours = self._colours(
            {
                row.cluster_id: {at for at, id_ in enumerate(labels) if id_ == row.cluster_id}
                for row in kept
            }
        )
        coloured = [(row, colours[row.cluster_id]) for row in kept]
        coloured += [(row, style.FOLDED) for row in small if len(small) == 1]
        coloured += [(row, style.NOISE) for row in clusters if row.cluster_id == NOISE]
        groups = [
            Group(_short_name(row), Key(cluster_label(row), hue), [row]) for row, hue in coloured
        ]
        if len(small) > 1:
            key = Key(f"{len(small)} small clusters", style.FOLDED)
            groups.insert(count, Group("Small", key, small))
        return groups

    def _colours(self, members: Mapping[int, set[int]]) -> dict[int, str]:
        colours: dict[int, str] = {}
        # Two clusters are the same group when they share over half of the customers in either.
        overlaps = [
            (len(held & earlier) / len(held | earlier), id_, colour)
            for id_, held in members.items()
            for earlier, colour in self.painted
            if held
        ]
        for overlap, id_, colour in sorted(overlaps, reverse=True):
            if overlap > 0.5 and colour not in colours.values():
                colours.setdefault(id_, colour)

        # Otherwise the colour follows the cluster's number, so that it lasts from build to build.
        used = {colour for _, colour in self.painted}
        for id_, colour in enumerate(style.PALETTE, start=1):
            if id_ in members and colour not in used:
                colours.setdefault(id_, colour)
        spare = [colour for colour in style.PALETTE if colour not in colours.values()]
        spare.sort(key=used.__contains__)
        colours |= zip([id_ for id_ in members if id_ not in colours], spare, strict=False)
        self.painted.extend((members[id_], colour) for id_, colour in colours.items())
        return colours
