"""Make an alignment's rankings, and measure the effort that HNSW needs for the other queries."""

from collections.abc import Callable

import numpy as np

from app.alignment.arrays import Rows
from app.alignment.neighbors import Hits, in_blocks, nearest, nearest_csls
from app.alignment.screening import screened
from app.search.graphs import SEARCH_EFFORT
from app.search.index import Index
from app.search.rankings import DEPTH, cautious_effort
from app.search.translator import Translator

_SHORTLIST = 80
_MOST_PAIRS = 4e10
"""All of 200,000 words against 200,000; against more candidates, fewer words."""
_REVERSE_WORDS = 20_000
_SAMPLE = 500
_AGREEMENT = 0.985


def rank_ahead(translator: Translator, reverse: bool, stage: Callable[[str, float], None]) -> Hits:
    source, table = translator.source.view, translator.target.view.table
    retriever, retrieval = translator.retriever, translator.default
    # Items are asked about as vectors, not by their ids.
    words = 0 if source.space.opaque else int(_MOST_PAIRS / len(table))
    queries = source.table[: min(words, _REVERSE_WORDS) if reverse else words]

    def drawing(done: float) -> None:
        stage("draw", done / 2)

    if retrieval == "reranked" and retriever.reranker:
        # Not screened: the reranker picks from anywhere in its list, and weighs all of it.
        drawn = nearest(queries, table, retriever.reranker.width, drawing)
    else:
        # Halfway from cosine to CSLS, a list holds the best by CSLS and what its scores need.
        penalties = retriever.penalties if retrieval == "csls" else None
        handicaps = None if penalties is None else penalties / 4
        drawn = screened(queries, table, _SHORTLIST, handicaps, drawing)

    def ranked(block: slice) -> Hits:
        stage("rank", (1 + block.start / len(queries)) / 2)
        rows = np.arange(block.start, block.stop)
        hits = translator.ranked(rows, source.space.raw[block], drawn.of(block), retrieval)
        return hits.first(DEPTH)

    return in_blocks(ranked, len(queries), min(DEPTH, len(table)))


def measure_effort(translator: Translator, index: Index | None) -> int:
    """The least at which HNSW gives exact search's first answers, or 0 if none is worth it."""
    source, table = translator.source.view, translator.target.view.table
    retriever, words = translator.retriever, len(source.space.words)
    if index is None or retriever.penalties is None:
        return cautious_effort(len(table))
    rows = np.arange(0, words, -(-words // _SAMPLE))
    queries, width = source.vectors(rows), retriever.reranker.width if retriever.reranker else 1

    def firsts(by_cosine: Hits) -> Rows:
        """By the reranker or, without one, by cosine."""
        hits = translator.ranked(rows, source.space.raw[rows], by_cosine.first(width), "reranked")
        return hits.rows[:, 0]

    by_csls = nearest_csls(queries, table, retriever.penalties, 1).rows
    wanted, effort = firsts(nearest(queries, table, width)), SEARCH_EFFORT
    while effort <= 2 * cautious_effort(len(table)):
        if (
            (found := index.nearest(queries, max(effort, width)))
            and (found.rows == by_csls).any(axis=1).mean() >= _AGREEMENT
            and (firsts(found) == wanted).mean() >= _AGREEMENT
        ):
            return effort
        effort *= 2
    return 0
