"""Words drawn from the whole vocabulary, none of them twice, for the server and for gensim."""

import random
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from time import perf_counter, sleep
from typing import Any
from urllib.parse import urlencode

import numpy as np
from gensim.models import KeyedVectors

from benchmarks.speed.bench import Bench, print_row, timed
from benchmarks.speed.load import load

BATCH = 1_000
_TURNS = 5

Rate = Callable[[], float]
"""Measures items a second."""


class Asker:
    def __init__(self, bench: Bench, peer: KeyedVectors) -> None:
        self.bench, self.peer, self._random = bench, peer, random.Random(0)
        self._words = {"source": bench.words("source"), "target": peer.index_to_key}
        self.peer_file = bench.scratch / "target.kv"
        peer.save(str(self.peer_file))

    def drawn(self, side: str, count: int = 20_000) -> list[str]:
        return self._random.sample(self._words[side], min(count, len(self._words[side])))

    def paths(self, route: str, sides: dict[str, str], **fixed: str) -> list[str]:
        """`sides` says which side's word each parameter takes."""
        drawn = zip(*map(self.drawn, sides.values()), strict=False)
        return [f"{route}?{urlencode(dict(zip(sides, one, strict=True)) | fixed)}" for one in drawn]

    def post(self, route: str, **body: Any) -> Any:
        return self.bench.client.call("POST", route, json=body)

    def gets(self, url: str, paths: list[str]) -> Rate:
        turns = (paths[turn::_TURNS] for turn in range(_TURNS))
        return lambda: load(url, next(turns), seconds=1).rate

    def batches(self, route: str, key: str, items: Callable[[], list[Any]], **body: Any) -> Rate:
        """The answer's parsing counts."""
        return lambda: BATCH / timed(partial(self.post, route, **body | {key: items()}))[0]

    def in_process(self, ask: Callable[[str, str, str], object]) -> Rate:
        """The peer, with every BLAS thread."""
        self.peer.fill_norms()

        def rate() -> float:
            drawn = zip(*(self.drawn("target") for _ in range(3)), strict=True)
            start = perf_counter()
            asked = [
                ask(*words) for words in takewhile(lambda _: perf_counter() < start + 1, drawn)
            ]
            seconds = perf_counter() - start
            sleep(0.2)  # BLAS's threads spin on for a while
            return len(asked) / seconds

        return rate

    def most_similar(self) -> Rate:
        return self.in_process(lambda word, *_: self.peer.most_similar(word))


def print_rates(what: str, ours: Rate, peer: Rate, note: str = "") -> None:
    """The two take turns, so that a machine whose speed drifts is fair to both."""
    medians = np.median([(ours(), peer()) for _ in range(_TURNS)], axis=0)
    print_row(what, medians[0], medians[1], "/s", note)
