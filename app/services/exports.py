"""Give vectors and maps back. What can be refused is refused before a file's first byte."""

from collections.abc import Callable, Iterator

import numpy as np

from app.alignment.arrays import Matrix, Rows
from app.formats.blocks import rows_per_block
from app.formats.export import write_vectors
from app.formats.map_file import write_map
from app.schemas.exports import AlignedVectorsQuery, VectorsQuery, WordVectorsRequest
from app.schemas.queries import TransformResponse
from app.services import catalog
from app.services.asking import sides_of, spread, within_limits
from app.services.library import Library, OpenAlignment
from app.storage.tables import SpaceRow


def _stream(
    words: list[str], dimensions: int, vectors: Callable[[Rows], Matrix], query: VectorsQuery
) -> Iterator[bytes]:
    words, step = words[: query.max_words], rows_per_block(dimensions)
    blocks = (
        vectors(np.arange(start, min(start + step, len(words))))
        for start in range(0, len(words), step)
    )
    return write_vectors(query.format, words, dimensions, blocks)


def space_vectors(library: Library, name: str, query: VectorsQuery) -> Iterator[bytes]:
    space = catalog.show(library.store, SpaceRow, name, library.vocabulary).space
    return _stream(space.words, space.dimensions, lambda rows: space.raw[rows], query)


def aligned_vectors(alignment: OpenAlignment, query: AlignedVectorsQuery) -> Iterator[bytes]:
    side = alignment.source if query.side == "source" else alignment.target
    return _stream(side.words, side.view.dimensions, side.view.vectors, query)


def word_vectors(library: Library, request: WordVectorsRequest) -> TransformResponse:
    within_limits(library, len(request.words))
    source, target, heading = sides_of(library, request)
    located = (source if request.side == "source" else target).locate(request.words)
    vectors = spread(located, located.vectors.tolist(), None)
    return TransformResponse(**heading, vectors=vectors, matches=located.matches)


def map_file(alignment: OpenAlignment) -> bytes:
    return write_map(source=alignment.source.view, target=alignment.target.view)
