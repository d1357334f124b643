"""Translate in one direction: draw candidates, score them, and put the user's own pairs first."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

import numpy as np

from app.alignment.auto.evidence import Queries
from app.alignment.model import Retrieval, Retriever
from app.alignment.neighbors import Hits
from app.alignment.problem import Problem
from app.search.side import Located, ServedBy, Side
from app.search.vocabulary import folded


class Pins(dict[int | str, list[str]]):
    """A dictionary's translations, by row or, for a composed phrase, by its folded text."""


class Translation(TypedDict):
    word: str
    score: float
    confidence: float | None
    in_seed: bool


class Translated(NamedTuple):
    lists: list[list[Translation]]
    """For each known query."""
    served_by: ServedBy


def pins_of(seed: Problem) -> Pins:
    pins = Pins()
    for source, target in seed.pairs.tolist():
        key = source if source < len(seed.source.raw) else folded(seed.source.words[source])
        pins.setdefault(key, []).append(seed.target.words[target])
    return pins


@dataclass(frozen=True, eq=False)
class Translator:
    source: Side
    target: Side
    retriever: Retriever
    default: Retrieval
    pins: Pins = field(default_factory=Pins)

    def has_confidence(self, retrieval: Retrieval) -> bool:
        retriever = self.retriever
        by = {"cosine": retriever.cosine, "csls": retriever.csls, "reranked": retriever.reranker}
        return by[retrieval] is not None

    def _hits(
        self, located: Located, retrieval: Retrieval, k: int, exact: bool
    ) -> tuple[Hits, np.ndarray | None, ServedBy]:
        retriever, target = self.retriever, self.target
        if retrieval == "reranked" and (reranker := retriever.reranker):
            shortlist, served_by = target.nearest(located.vectors, max(k, reranker.width), exact)
            space = self.source.view.space
            queries = Queries(located.rows, space.preprocess(located.raw))
            hits = reranker.rerank(space, target.view.space, queries, shortlist)
            return hits, hits.scores, served_by
        k = max(k, 2)  # confidence depends on the runner-up
        if retrieval == "csls" and retriever.penalties is not None:
            hits, served_by = target.nearest_csls(located.vectors, retriever.penalties, k, exact)
            calibration = retriever.csls
        else:
            hits, served_by = target.nearest(located.vectors, k, exact)
            calibration = retriever.cosine
        return (
            hits,
            calibration.confidence(located.rows, hits.scores) if calibration else None,
            served_by,
        )

    def translate(
        self, located: Located, retrieval: Retrieval, k: int, exact: bool, pin: bool = True
    ) -> Translated:
        hits, confidences, served_by = self._hits(located, retrieval, k, exact)
        words, lists = self.target.words, []
        for at, (row, asked) in enumerate(zip(located.rows.tolist(), located.words, strict=True)):
            rows, scores = hits.rows[at, :k].tolist(), hits.scores[at, :k].tolist()
            sure = [None] * len(rows) if confidences is None else confidences[at, :k].tolist()
            found = [
                Translation(word=words[hit], score=score, confidence=confidence, in_seed=False)
                for hit, score, confidence in zip(rows, scores, sure, strict=True)
            ]
            pinned = self.pins.get(row if row >= 0 or asked is None else folded(asked))
            if pinned and pin and retrieval == "reranked":
                found = _pinned_first(pinned, [words[hit] for hit in hits.rows[at].tolist()], found)
            lists.append(found[:k])
        return Translated(lists, served_by)


def _pinned_first(
    pinned: list[str], ranked: list[str], found: list[Translation]
) -> list[Translation]:
    """The dictionary's translations, in the order of the reranker, then the others."""
    place = {word: at for at, word in enumerate(ranked)}
    return [
        Translation(word=word, score=1.0, confidence=1.0, in_seed=True)
        for word in sorted(pinned, key=lambda word: place.get(word, len(place)))
    ] + [hit for hit in found if hit["word"] not in pinned]
