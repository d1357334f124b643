"""Look a word up: as written, then by case and Unicode form, then from its parts."""

import unicodedata
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from app.alignment.arrays import Vector
from app.alignment.space import Space

Match = Literal["exact", "normalized", "composed", "unknown"]


class Entry(NamedTuple):
    match: Match
    row: int | None = None
    composed: Vector | None = None
    """The raw vector of a composed word, which has no row."""


def _composed_form(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def folded(word: str) -> str:
    return _composed_form(word.strip().lower())


class Vocabulary:
    def __init__(
        self, space: Space, from_subwords: Callable[[str], Vector | None] | None = None
    ) -> None:
        self.space = space
        self._from_subwords = from_subwords
        self.rows = {word: row for row, word in enumerate(space.words)}

    @cached_property
    def _other_spellings(self) -> dict[str, list[int]]:
        """The rows whose word is not in folded form, by that form."""
        spellings: dict[str, list[int]] = {}
        for row, word in enumerate(self.space.words):
            if (key := folded(word)) != word:
                spellings.setdefault(key, []).append(row)
        return spellings

    def prepare(self) -> None:
        self.spellings("")

    def spellings(self, word: str) -> list[int]:
        """Every row that is this word but for case or Unicode form, most frequent first."""
        if self.space.opaque:
            return [self.rows[word]] if word in self.rows else []
        key = folded(word)
        plain = [self.rows[key]] if key in self.rows else []
        return sorted(plain + self._other_spellings.get(key, []))

    def _stored(self, word: str) -> Entry | None:
        if (row := self.rows.get(word)) is not None:
            return Entry("exact", row)
        # Word2vec files join the words of a phrase with underscores.
        for form in (word.strip(), "_".join(word.split())):
            if rows := self.spellings(form):
                wanted = _composed_form(form)
                same_case = (row for row in rows if _composed_form(self.space.words[row]) == wanted)
                return Entry("normalized", next(same_case, rows[0]))
        return None

    def find(self, word: str) -> Entry:
        if self.space.opaque:
            return Entry("exact", self.rows[word]) if word in self.rows else Entry("unknown")
        if entry := self._stored(word):
            return entry
        parts = [self._raw(part) for part in word.split()]
        known = [part for part in parts if part is not None]
        if not known or len(known) < len(parts):
            return Entry("unknown")
        return Entry("composed", composed=np.mean(known, axis=0))

    def _raw(self, word: str) -> Vector | None:
        if entry := self._stored(word):
            return self.space.raw[entry.row]
        return self._from_subwords(word) if self._from_subwords else None
