"""Approximate nearest neighbours among unit vectors, through hnswlib."""

import time
from collections.abc import Callable
from pathlib import Path

import hnswlib
import numpy as np

from app.alignment.arrays import Matrix, Rows
from app.alignment.neighbors import Hits

_LINKS = 16
_BUILD_EFFORT = 100
_SEARCH_EFFORT = 128
_SIMD_WIDTH = 16
_BLOCK = 5_000
_SHARD_BYTES = 300_000_000
"""hnswlib holds the GIL while it loads a file, so other queries wait for one file's worth."""


def _padded(vectors: Matrix) -> Matrix:
    """hnswlib takes its wide SIMD path only where the dimension is a multiple of 16."""
    padded = np.zeros((len(vectors), _width(vectors.shape[1])), np.float32)
    padded[:, : vectors.shape[1]] = vectors
    return padded


def _width(dimensions: int) -> int:
    return dimensions + -dimensions % _SIMD_WIDTH


def _bytes_a_row(dimensions: int) -> int:
    return 4 * _width(dimensions) + 8 * _LINKS + 16


def _shards(rows: int, dimensions: int) -> list[Rows]:
    """Dealt out in turn, so that each is a fair sample."""
    count = -(-rows * _bytes_a_row(dimensions) // _SHARD_BYTES)
    return [np.arange(first, rows, count) for first in range(count)]


def bytes_to_build(rows: int, dimensions: int) -> int:
    return len(_shards(rows, dimensions)[0]) * _bytes_a_row(dimensions)


def build_index(
    vectors: Callable[[Rows], Matrix],
    shape: tuple[int, int],
    folder: Path,
    progress: Callable[[float], None],
) -> None:
    """Write an index of the leading rows."""
    done = 0
    for number, rows in enumerate(_shards(*shape)):
        graph = hnswlib.Index("ip", _width(shape[1]))
        graph.init_index(len(rows), M=_LINKS, ef_construction=_BUILD_EFFORT)
        for block in np.split(rows, range(_BLOCK, len(rows), _BLOCK)):
            progress(done / shape[0])
            graph.add_items(_padded(vectors(block)), block)
            done += len(block)
        path = folder / f"{number:04}.hnsw"
        graph.save_index(str(path))
        if path.stat().st_size != graph.index_file_size():  # save_index reports no errors
            raise OSError(f"The index was not written whole to {path}.")


class Index:
    def __init__(self, folder: Path, dimensions: int) -> None:
        """Check the files first: hnswlib loads a damaged one, and then crashes on a query."""
        files, self._graphs = sorted(folder.glob("*.hnsw")), []
        for path in files:
            time.sleep(0.02)  # for the queries that have waited
            self._graphs.append(hnswlib.Index("ip", _width(dimensions)))
            self._graphs[-1].load_index(str(path))
            self._graphs[-1].set_ef(_SEARCH_EFFORT)
        self.nbytes = sum(path.stat().st_size for path in files)

    def nearest(self, queries: Matrix, k: int) -> Hits | None:
        """By cosine, for finite unit rows. None if some query cannot reach k rows.

        A larger k is also a greater effort.
        """
        padded, threads = _padded(queries), -1 if len(queries) >= 64 else 1
        each = min(k, max(_SEARCH_EFFORT, 2 * k // len(self._graphs)))
        try:
            found = [
                graph.knn_query(padded, min(each, graph.element_count), num_threads=threads)
                for graph in self._graphs
            ]
        except RuntimeError:
            return None
        if len(found) == 1:
            return Hits(found[0][0].astype(np.intp), 1 - found[0][1])
        rows, distances = map(np.hstack, zip(*found, strict=True))
        return Hits(rows.astype(np.intp), distances).rescored(1 - distances).first(k)
