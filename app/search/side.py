"""One side of a query: a space's words, where they lie, and the search among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from app.alignment.arrays import Matrix, Rows
from app.alignment.neighbors import Hits, nearest
from app.alignment.placement import View
from app.errors import InvalidInput
from app.search.index import Index
from app.search.vocabulary import Match, Vocabulary

ServedBy = Literal["index", "exact"]


class Located(NamedTuple):
    matches: list[Match]
    known: list[int]
    """The positions, among the words asked, of those that have a vector."""
    words: Sequence[str | None]
    """This and the rest are for the known words only. None stands for a bare vector."""
    rows: Rows
    """-1 for a word that is not in the vocabulary."""
    raw: Matrix
    vectors: Matrix


class Found(NamedTuple):
    hits: Hits
    served_by: ServedBy


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    vocabulary: Vocabulary
    view: View
    index: Index | None = None

    @property
    def words(self) -> list[str]:
        return self.view.space.words

    def locate(self, words: Sequence[str]) -> Located:
        listed: list[int | None] = list(map(self.vocabulary.rows.get, words))
        matches: list[Match] = ["exact"] * len(words)
        composed = []
        for at, row in enumerate(listed):
            if row is None:
                matches[at], listed[at], vector = self.vocabulary.find(words[at])
                if vector is not None:
                    listed[at] = -1
                    composed.append(vector)
        known = [at for at, row in enumerate(listed) if row is not None]
        rows = np.array([listed[at] for at in known], np.intp)
        safe = np.maximum(rows, 0) if composed else rows
        raw, vectors = self.view.space.raw[safe], self.view.vectors(safe)
        if composed:
            raw[rows < 0] = composed
            vectors[rows < 0] = self.view.place(raw[rows < 0])
        return Located(matches, known, [words[at] for at in known], rows, raw, vectors)

    def require_model(self, model: str | None) -> None:
        own = self.view.space.model
        if model is not None and model != own:
            recorded = f'the model "{own}"' if own else "no recorded model"
            raise InvalidInput(
                "wrong_model",
                f'The vectors are of the model "{model}", but the space "{self.name}" has '
                f"{recorded}. Check the direction, or import the space with its model.",
            )

    def checked(self, vectors: Sequence[Sequence[float]] | Matrix, first_row: int = 0) -> Matrix:
        """Vectors that a user brought, as a matrix of this space's dimension."""
        dimensions = self.view.space.dimensions

        def refusal(code: str, at: int, cause: str) -> InvalidInput:
            return InvalidInput(code, f"Row {first_row + at:,} (from 0) of the vectors {cause}.")

        for at, vector in enumerate(vectors[:1] if isinstance(vectors, np.ndarray) else vectors):
            if len(vector) != dimensions:
                cause = f'has {len(vector):,} numbers; the space "{self.name}" has {dimensions:,}'
                raise refusal("wrong_dimension", at, cause)
        with np.errstate(all="ignore"):
            matrix = np.asarray(vectors, np.float32).reshape(len(vectors), dimensions)
            squares = np.einsum("ij,ij->i", matrix, matrix)
        for at in np.flatnonzero(~np.isfinite(squares) | (squares == 0)).tolist():
            if not np.isfinite(matrix[at]).all():
                raise refusal("not_finite", at, "holds NaN or infinity. Mend or remove it")
            if not matrix[at].any():
                raise refusal("zero_vector", at, "is all zeros, with no direction. Remove it")
        return matrix

    def approximate(self, queries: Matrix, k: int, exact: bool) -> Hits | None:
        """The index's answer, where there is an index and it may be used."""
        return self.index.nearest(queries, k) if self.index and not exact else None

    def nearest(self, queries: Matrix, k: int, exact: bool) -> Found:
        if hits := self.approximate(queries, k, exact):
            return Found(hits, "index")
        return Found(nearest(queries, self.view.table, k), "exact")
