import numpy as np
import pytest

from app.alignment.arrays import unit
from app.alignment.neighbors import nearest
from app.search import index


@pytest.mark.parametrize("k", [1, 10, 400, 2000])
def test_an_index_in_several_files_answers_as_one(tmp_path, monkeypatch, k):
    monkeypatch.setattr(index, "_SHARD_BYTES", 100_000)
    table = unit(np.random.default_rng(0).normal(size=(1500, 10))).astype("f4")
    index.build_index(table.__getitem__, table.shape, tmp_path, lambda _: None)
    assert len(list(tmp_path.iterdir())) == 4
    found, wanted = index.Index(tmp_path, 10).nearest(table[:50], k), nearest(table[:50], table, k)
    np.testing.assert_allclose(found.scores, wanted.scores, atol=1e-5)
    np.testing.assert_array_equal(found.rows[:, 0], np.arange(50))
