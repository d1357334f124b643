"""A fitted alignment: where it places each space, and how it retrieves translations."""

from dataclasses import dataclass, field
from typing import Literal

from app.alignment.arrays import Vector
from app.alignment.auto.reranker import Reranker
from app.alignment.calibration import Calibration
from app.alignment.maps import Maps
from app.alignment.placement import PER_WORD, Placement, View
from app.alignment.raw import RawMap
from app.alignment.screening import penalties
from app.alignment.space import Space

Retrieval = Literal["cosine", "csls", "reranked"]


@dataclass(frozen=True, eq=False)
class Retriever:
    """Translates in one direction. Without a placement, a side stays where it is."""

    queries: Placement | None
    candidates: Placement | None
    penalties: Vector | None = field(default=None, metadata=PER_WORD)
    """CSLS's r(y) for each candidate."""
    cosine: Calibration | None = None
    csls: Calibration | None = None
    reranker: Reranker | None = None

    @property
    def retrievals(self) -> list[Retrieval]:
        """Those that it can do, the richest last."""
        offered: list[Retrieval] = ["cosine", "csls", "reranked"]
        return offered[: 1 + (self.penalties is not None) + (self.reranker is not None)]


@dataclass(frozen=True, eq=False)
class Model:
    source: Placement
    target: Placement | None
    forward: Retriever
    backward: Retriever | None = None
    raw: RawMap | None = None
    raw_reverse: RawMap | None = None

    @classmethod
    def of(cls, maps: Maps, source: Space, target: Space, **calibrations: Calibration) -> "Model":
        """The plain model, which retrieves through the maps themselves."""
        queries = Placement.of(maps.source, source.table)
        moved = Placement.of(maps.target, target.table) if maps.target else None
        hubness = penalties(View(target, moved).table, queries.table)
        cosine, csls = calibrations.get("cosine"), calibrations.get("csls")
        return cls(queries, moved, Retriever(queries, moved, hubness, cosine, csls))
