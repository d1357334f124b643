"""Turn a dictionary, or the keys that two spaces share, into pairs of rows."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from app.alignment.arrays import Rows, Vector
from app.alignment.problem import Problem
from app.alignment.space import Space
from app.errors import InvalidInput
from app.schemas.alignments import SeedReport
from app.search.vocabulary import Entry, Vocabulary

NO_SEED = SeedReport(origin="none", pairs=0, used=0, source_words=0, coverage=0)

WordPairs = Sequence[Sequence[str]]


class _Column:
    """One side of a dictionary, looked up in its space."""

    def __init__(self, words: list[str], vocabulary: Vocabulary) -> None:
        found = {word: vocabulary.find(word) for word in dict.fromkeys(words)}
        composed: dict[str, Vector] = {}

        def row(word: str, entry: Entry) -> int:
            if entry.composed is None:
                return -1 if entry.row is None else entry.row
            composed[word] = entry.composed
            return len(vocabulary.space.words) + len(composed) - 1

        rows = {word: row(word, entry) for word, entry in found.items()}
        self.rows = np.array([rows[word] for word in words], np.intp)
        self.matches = np.array([found[word].match for word in words])
        self.unknown = [word for word, at in rows.items() if at < 0]
        self.space = vocabulary.space.with_composed(composed)


def _report(rows: Rows, **values: object) -> SeedReport:
    counts = {"used": len(rows), "source_words": len(np.unique(rows[:, 0]))}
    return SeedReport.model_validate(counts | values)


def known_each_way(pairs: WordPairs, source: Vocabulary, target: Vocabulary) -> tuple[int, int]:
    """How many of the first pairs the spaces know as they stand, and with the columns swapped."""
    # Pairs that read the same both ways, such as names, say nothing about the columns' order.
    telling = [(a, b) for a, b, *_ in pairs[:20_000] if a != b]

    def known(left: Vocabulary, right: Vocabulary) -> int:
        return sum(bool(left.spellings(a) and right.spellings(b)) for a, b in telling)

    return known(source, target), known(target, source)


def from_dictionary(
    source: Vocabulary, target: Vocabulary, pairs: WordPairs
) -> tuple[Problem, SeedReport]:
    left = _Column([pair[0] for pair in pairs], source)
    right = _Column([pair[1] for pair in pairs], target)
    covered = (left.rows >= 0) & (right.rows >= 0)
    straight, swapped = known_each_way(pairs, source, target)
    hint = (
        f"The columns may be swapped: the spaces know {swapped:,} pairs the other way round, and "
        f"{straight:,} this way. Upload the dictionary with columns=2,1, or swap source and target."
    )
    if not covered.any() or (swapped >= 10 and swapped > 5 * straight):
        raise InvalidInput(
            "no_usable_pairs",
            f"Only {covered.sum():,} of the dictionary's {len(pairs):,} pairs have their first "
            "word in the source space and their second in the target. "
            + (hint if swapped else _examples(pairs, source, target)),
        )
    rows = np.unique(np.column_stack([left.rows, right.rows])[covered], axis=0)
    matches = np.column_stack([left.matches, right.matches])[covered]
    return Problem(left.space, right.space, rows), _report(
        rows,
        origin="dictionary",
        pairs=len(pairs),
        coverage=covered.mean(),
        normalized=(matches == "normalized").any(axis=1).sum(),
        composed=(matches == "composed").any(axis=1).sum(),
        unknown_source=len(left.unknown),
        unknown_target=len(right.unknown),
        unknown_examples=left.unknown[:5] + right.unknown[:5],
        notes=[hint] if swapped > 1.5 * straight else [],
    )


def _examples(pairs: WordPairs, source: Vocabulary, target: Vocabulary) -> str:
    return (
        f"The dictionary starts with {list(pairs[0])}, the source with {source.space.words[:3]} "
        f"and the target with {target.space.words[:3]}. Check that they belong together."
    )


def most_identical_keys(source: Space) -> int:
    """Rare words that look alike are mostly noise, whereas shared ids are all true pairs."""
    return 200_000 if source.opaque else 20_000


def from_identical_keys(source: Vocabulary, target: Vocabulary) -> tuple[Problem, SeedReport]:
    shared = ((row, target.rows[word]) for word, row in source.rows.items() if word in target.rows)
    rows = np.array(list(islice(shared, most_identical_keys(source.space))), np.intp).reshape(-1, 2)
    report = _report(rows, origin="identical_keys", pairs=len(rows), coverage=float(len(rows) > 0))
    return Problem(source.space, target.space, rows, inferred=True), report
