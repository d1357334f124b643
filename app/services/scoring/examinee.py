"""The alignment or space that is being scored."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from app.schemas.queries import Subject
from app.search.side import Side
from app.services import catalog
from app.services.asking import sides_of
from app.services.library import Library
from app.services.seeds import known_each_way
from app.storage.tables import DatasetRow

Item = TypeVar("Item")

_BLOCK = 2_000


class Examinee:
    def __init__(
        self, library: Library, subject: Subject, progress: Callable[[float], None]
    ) -> None:
        self.library = library
        self.subject = subject
        self.progress = progress
        self.source, self.target, self.heading = sides_of(library, subject)

    def records(self, dataset: str) -> list[Any]:
        return catalog.show(self.library.store, DatasetRow, dataset, lambda row: row.records)

    def blocks(self, items: list[Item], k: int = 1) -> Iterator[list[Item]]:
        """Parts that are small in memory, and within the limits of one query."""
        limits = self.library.store.settings
        size = max(1, min(_BLOCK, limits.max_batch, limits.max_results // k))
        for start in range(0, len(items), size):
            self.progress(start / len(items))
            yield items[start : start + size]

    def swap_hints(self, pairs: Sequence[Sequence[str]]) -> list[str]:
        """A note, if the spaces know many more of the pairs the other way round."""
        straight, swapped = known_each_way(pairs, self.source.vocabulary, self.target.vocabulary)
        hint = (
            f"The sides may be swapped: the spaces know {swapped:,} pairs the other way round, "
            f"and {straight:,} this way. Change `swap`."
        )
        return [hint] if swapped > 1.5 * straight else []


def stored_spelling(side: Side, word: str) -> str | None:
    """The word as it would come back in an answer; None if it never could."""
    row = side.vocabulary.find(word).row
    return None if row is None else side.words[row]
