"""Words drawn from the whole vocabulary, none of them twice, for the server and for gensim."""

import random
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from statistics import median
from time import perf_counter
from typing import Any
from urllib.parse import urlencode

from gensim.models import KeyedVectors

from benchmarks.speed.bench import Bench, timed

BATCH = 1_000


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

    def batch_rate(
        self, route: str, key: str, items: Callable[[], list[Any]], **body: Any
    ) -> float:
        """The answer's parsing counts."""
        asks = (partial(self.post, route, **body | {key: items()}) for _ in range(3))
        return BATCH / median(timed(ask)[0] for ask in asks)

    def peer_rate(self, ask: Callable[[str, str, str], object]) -> float:
        """In this process, with every BLAS thread."""
        self.peer.fill_norms()
        start = perf_counter()
        drawn = zip(*(self.drawn("target") for _ in range(3)), strict=True)
        answers = [ask(*words) for words in takewhile(lambda _: perf_counter() < start + 3, drawn)]
        return len(answers) / (perf_counter() - start)
