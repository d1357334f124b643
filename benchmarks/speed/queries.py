"""Queries, on words drawn from the whole vocabulary, none of them asked twice."""

import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from statistics import median
from time import perf_counter, sleep
from typing import Any
from urllib.parse import urlencode

import numpy as np
from gensim.models import KeyedVectors

from benchmarks.speed.bench import COMMAND, Bench, pairs_in, print_row, serving, timed
from benchmarks.speed.jobs import fit_request
from benchmarks.speed.load import load

_BATCH = 1_000
_PEER_SCRIPT = (
    "import sys; from gensim.models import KeyedVectors as K; "
    "print(K.load(sys.argv[1], mmap='r').most_similar(sys.argv[2]))"
)


class _Asker:
    def __init__(self, bench: Bench, peer: KeyedVectors) -> None:
        self.bench, self.peer, self._random = bench, peer, random.Random(0)
        self._words = {"source": bench.words("source"), "target": peer.index_to_key}

    def drawn(self, side: str, count: int = 20_000) -> list[str]:
        return self._random.sample(self._words[side], min(count, len(self._words[side])))

    def paths(self, route: str, sides: dict[str, str], **fixed: str) -> list[str]:
        """`sides` says which side's word each parameter takes."""
        drawn = zip(*map(self.drawn, sides.values()), strict=False)
        return [f"{route}?{urlencode(dict(zip(sides, one, strict=True)) | fixed)}" for one in drawn]

    def post(self, route: str, **body: Any) -> Any:
        return self.bench.client.call("POST", route, json=body)

    def batch_rate(self, route: str, body: Callable[[], dict[str, Any]]) -> float:
        """The answer's parsing counts."""
        return _BATCH / median(timed(partial(self.post, route, **body()))[0] for _ in range(3))

    def peer_rate(self, ask: Callable[[str, str, str], object]) -> float:
        """In this process, with every BLAS thread."""
        self.peer.fill_norms()
        start = perf_counter()
        drawn = zip(*(self.drawn("target") for _ in range(3)), strict=True)
        answers = [ask(*words) for words in takewhile(lambda _: perf_counter() < start + 3, drawn)]
        return len(answers) / (perf_counter() - start)


def _firsts(asker: _Asker, route: str, key: str, **body: Any) -> np.ndarray:
    """The first answers through the index, and those of exact search."""
    both = (asker.post(route, **body, exact=exact)["results"] for exact in (False, True))
    return np.array([[one[key][0]["word"] if one[key] else "" for one in found] for found in both])


def _agreement(asker: _Asker, method: str) -> str:
    pairs = {(source, target) for source, target in pairs_in(asker.bench.test)}
    tested = sorted({source for source, _ in pairs})
    on_any, on_test = (
        _firsts(asker, "/translate", "translations", alignment=method, words=words)
        for words in (asker.drawn("source", 2 * _BATCH), tested)
    )
    index, exact = (
        100 * len(pairs & set(zip(tested, one, strict=True))) / len(tested) for one in on_test
    )
    of_any, of_test = (np.mean(firsts[0] == firsts[1]) for firsts in (on_any, on_test))
    return (
        f"as exact search for {of_any:.1%} of all words and {of_test:.1%} of test words; "
        f"P@1 {index:.1f} against {exact:.1f}"
    )


def _time_http(asker: _Asker, peer_url: str, methods: list[str]) -> None:
    url, first, peer = asker.bench.url, methods[0], asker.peer
    behind_fastapi = load(peer_url, asker.paths("/translate", {"word": "target"})).rate
    in_process = asker.peer_rate(lambda word, *_: peer.most_similar(word))
    for method in methods:
        note = _agreement(asker, method)
        rate = load(url, asker.paths("/translate", {"word": "source"}, alignment=method)).rate
        print_row(f"`GET /translate`, `{method}`", rate, behind_fastapi, "/s", note)
        rate = asker.batch_rate(
            "/translate",
            lambda: {"alignment": method, "words": asker.drawn("source", _BATCH)},  # noqa: B023
        )
        print_row(f"`POST /translate`, `{method}`, in batches", rate, in_process, "/s")
    asker.post("/neighbors", space="target", words=[])
    rate = asker.batch_rate(
        "/neighbors", lambda: {"space": "target", "words": asker.drawn("target", _BATCH)}
    )
    print_row("`POST /neighbors`, in batches", rate, in_process, "/s")

    def questions() -> dict[str, Any]:
        drawn = zip(*(asker.drawn(side, _BATCH) for side in terms.values()), strict=False)
        asked = [dict(zip(terms, one, strict=True)) for one in drawn]
        return {"alignment": first, "questions": asked}

    terms = {"a": "source", "b": "source", "c": "target"}
    in_process = asker.peer_rate(lambda a, b, c: peer.most_similar([b, c], [a]))
    firsts = _firsts(asker, "/analogy", "answers", **questions())
    same = np.mean(firsts[0] == firsts[1])
    rate = load(url, asker.paths("/analogy", terms, alignment=first)).rate
    print_row("`GET /analogy`", rate, in_process, "/s", f"as exact search for {same:.1%}")
    print_row(
        "`POST /analogy`, in batches", asker.batch_rate("/analogy", questions), in_process, "/s"
    )

    sides = {"source": "source", "target": "target"}
    rate = load(url, asker.paths("/similarity", sides, alignment=first)).rate
    empty = load(peer_url, ["/empty"] * 50_000).rate
    print_row("`GET /similarity`", rate, empty, "/s", "an empty route")


def _time_beside(asker: _Asker, method: str, what: str, work: Callable[[], object]) -> None:
    """Queries on one connection, for as long as `work` takes."""
    paths = asker.paths("/translate", {"word": "source"}, alignment=method)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(work)

        def paced() -> Iterator[str]:
            for path in takewhile(lambda _: not running.done(), paths):
                yield path
                sleep(0.002)

        taken = load(asker.bench.url, paced(), connections=1, seconds=600).milliseconds
        running.result()
    note = f"99th percentile {np.percentile(taken, 99):.1f} ms, longest {taken.max():.0f} ms"
    print_row(f"A query's median time {what}", float(np.median(taken)), None, "ms", note)


def _time_responsiveness(asker: _Asker, method: str) -> None:
    client = asker.bench.client

    def fit() -> None:
        job = client.call("PUT", "/alignments/beside", json=fit_request("kls"))
        client.call("GET", f"/jobs/{job['id']}", params={"wait": 20})
        client.call("POST", f"/jobs/{job['id']}/cancel")

    asker.post("/translate", alignment=method, words=[])
    _time_beside(asker, method, "at rest", partial(sleep, 3))
    opening = partial(asker.post, "/neighbors", space="source", words=[])
    _time_beside(asker, method, "while the source's index loads", opening)
    _time_beside(asker, method, "while a fit runs", fit)
    asker.bench.settle()


def _command_seconds(*command: Any) -> float:
    run = partial(subprocess.run, command, check=True, capture_output=True)
    return median(timed(run)[0] for _ in range(7))


def time_queries(bench: Bench, peer: KeyedVectors, methods: list[str]) -> None:
    asker, file, python = _Asker(bench, peer), bench.scratch / "target.kv", sys.executable
    peer.save(str(file))
    _time_responsiveness(asker, methods[0])
    with serving(python, "-m", "benchmarks.speed.peer_server", file) as (peer_url, _):
        _time_http(asker, peer_url, methods)

    word = asker.drawn("source", 1)[0]
    seconds = _command_seconds(COMMAND, "translate", "--url", bench.url, "--", methods[0], word)
    script = _command_seconds(python, "-c", _PEER_SCRIPT, file, peer.index_to_key[0])
    print_row("`vecbridge translate`", seconds, script, "s", "a gensim script on its own format")
    imports = _command_seconds(python, "-c", "import scipy.linalg, fastapi")
    start = _command_seconds(COMMAND, "--help")
    print_row("`vecbridge --help`", start, imports, "s", "`import scipy.linalg, fastapi`")
