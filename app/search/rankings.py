"""An alignment's own index: the best translations of each source word, ranked ahead of any query.

A mapped word lies between the target's words rather than among them, where HNSW needs many times
its usual effort. Other queries do go through HNSW, at an effort that was measured with these.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.alignment.arrays import Matrix, Rows
from app.alignment.neighbors import Hits
from app.search.graphs import SEARCH_EFFORT

DEPTH = 20


def cautious_effort(candidates: int) -> int:
    """Until one has been measured. Twice as much would be slower than exact search."""
    return max(2 * SEARCH_EFFORT, candidates // 128)


@dataclass(frozen=True, eq=False)
class Rankings:
    rows: Rows
    """(leading words, depth), by the alignment's default retrieval."""
    scores: Matrix
    effort: int
    """How many neighbours to ask HNSW for. 0 says that only exact search is good enough."""

    def save(self, folder: Path) -> None:
        for name, array in vars(self).items():
            np.save(folder / f"{name}.npy", array)

    @classmethod
    def load(cls, folder: Path) -> "Rankings":
        rows, scores, effort = (
            np.load(folder / f"{name}.npy") for name in cls.__dataclass_fields__
        )
        return cls(rows, scores, int(effort))

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes + self.scores.nbytes

    def hold(self, words: Rows, k: int) -> NDArray[np.bool_]:
        """Which of these rows are ranked, and deeply enough."""
        return (words >= 0) & (words < len(self.rows) * (k <= self.rows.shape[1]))

    def of(self, words: Rows) -> Hits:
        return Hits(self.rows[words], self.scores[words])
