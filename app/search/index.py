"""Approximate nearest neighbours among unit vectors, through hnswlib."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import hnswlib
import numpy as np

from app.alignment.arrays import Matrix
from app.alignment.neighbors import Hits

_LINKS = 16
_BUILD_EFFORT = 200
_SEARCH_EFFORT = 128
_SIMD_WIDTH = 16


class DamagedIndex(Exception):
    pass


def _padded(vectors: Matrix) -> Matrix:
    """hnswlib takes its wide SIMD path only where the dimension is a multiple of 16."""
    padded = np.zeros((len(vectors), _width(vectors.shape[1])), np.float32)
    padded[:, : vectors.shape[1]] = vectors
    return padded


def _width(dimensions: int) -> int:
    return dimensions + -dimensions % _SIMD_WIDTH


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def index_bytes(rows: int, dimensions: int) -> int:
    return rows * (4 * _width(dimensions) + 8 * _LINKS + 16)


def build_index(table: Matrix, path: Path, progress: Callable[[float], None]) -> str:
    """Write an index of the table's rows, and return the file's checksum."""
    graph = hnswlib.Index("ip", _width(table.shape[1]))
    graph.init_index(len(table), M=_LINKS, ef_construction=_BUILD_EFFORT)
    for start in range(0, len(table), 5_000):
        progress(start / len(table))
        block = table[start : start + 5_000]
        graph.add_items(_padded(block), np.arange(start, start + len(block)))
    graph.save_index(str(path))
    if path.stat().st_size != graph.index_file_size():  # save_index reports no errors
        raise OSError(f"The index was not written whole to {path}. Is the disk full?")
    return _checksum(path)


class Index:
    def __init__(self, path: Path, checksum: str, dimensions: int) -> None:
        # hnswlib loads a damaged file without complaint, and then crashes on a query.
        if not path.is_file() or _checksum(path) != checksum:
            raise DamagedIndex(path)
        self.nbytes = path.stat().st_size
        self._graph = hnswlib.Index("ip", _width(dimensions))
        self._graph.load_index(str(path))
        self._graph.set_ef(_SEARCH_EFFORT)

    def nearest(self, queries: Matrix, k: int) -> Hits | None:
        """By cosine, for finite unit rows. None if some query cannot reach k rows."""
        k = min(k, self._graph.element_count)
        threads = -1 if len(queries) >= 64 else 1
        try:
            rows, distances = self._graph.knn_query(_padded(queries), k, num_threads=threads)
        except RuntimeError:
            return None
        return Hits(rows.astype(np.intp), 1 - distances)
