"""Make an alignment's rankings, and measure the effort that HNSW needs for the other queries."""

from collections.abc import Callable

import numpy as np

from app.alignment.neighbors import Hits, in_blocks, nearest_csls
from app.alignment.screening import screened
from app.search.index import Index
from app.search.rankings import DEPTH, LEAST_EFFORT, cautious_effort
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
    handicaps, width = None, _SHORTLIST
    if retrieval == "reranked" and retriever.reranker:
        width = retriever.reranker.width
    elif retrieval == "csls" and retriever.penalties is not None:
        # Halfway from cosine to CSLS, a list holds the best by CSLS and what its scores need.
        handicaps = retriever.penalties / 4
    drawn = screened(queries, table, width, handicaps, lambda share: stage("draw", share / 2))

    def ranked(block: slice) -> Hits:
        stage("rank", (1 + block.start / len(queries)) / 2)
        rows = np.arange(block.start, block.stop)
        hits = translator.ranked(rows, source.space.raw[block], drawn.of(block), retrieval)
        return hits.first(DEPTH)

    return in_blocks(ranked, len(queries), min(DEPTH, len(table)))


def measure_effort(translator: Translator, index: Index | None) -> int:
    """The least at which HNSW finds the first answers by CSLS, the hardest; 0 if none does."""
    source, table = translator.source.view, translator.target.view.table
    penalties, words = translator.retriever.penalties, len(source.space.words)
    if index is None or penalties is None:
        return cautious_effort(len(table))
    queries = source.vectors(np.arange(0, words, -(-words // _SAMPLE)))
    wanted, effort = nearest_csls(queries, table, penalties, 1).rows, LEAST_EFFORT
    while effort <= 2 * cautious_effort(len(table)):
        found = index.nearest(queries, effort)
        if found and (found.rows == wanted).any(axis=1).mean() >= _AGREEMENT:
            return effort
        effort *= 2
    return 0
