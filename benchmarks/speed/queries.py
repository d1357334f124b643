"""Queries over HTTP, one at a time and in batches."""

import io
import sys
from functools import partial
from itertools import product
from statistics import median
from typing import Any

import numpy as np

from benchmarks.speed.asker import BATCH, Asker, print_rates
from benchmarks.speed.bench import pairs_in, print_row, serving, timed

_PAST_RANKINGS = 25
"""A k for which a word is searched for, as a vector or a phrase always is."""
_TEXT_WORDS = 20


def _firsts(asker: Asker, route: str, key: str, **body: Any) -> np.ndarray:
    """The first answers through the index, and those of exact search."""
    both = (asker.post(route, **body, exact=exact)["results"] for exact in (False, True))
    return np.array([[one[key][0]["word"] if one[key] else "" for one in found] for found in both])


def _agreement(asker: Asker, method: str, k: int) -> str:
    pairs = {(source, target) for source, target in pairs_in(asker.bench.test)}
    tested = sorted({source for source, _ in pairs})
    on_any, on_test = (
        _firsts(asker, "/translate", "translations", alignment=method, words=words, k=k)
        for words in (asker.drawn("source", 2 * BATCH), tested)
    )
    index, exact = (
        100 * len(pairs & set(zip(tested, one, strict=True))) / len(tested) for one in on_test
    )
    of_any, of_test = (np.mean(firsts[0] == firsts[1]) for firsts in (on_any, on_test))
    return (
        f"as exact search for {of_any:.1%} of all words and {of_test:.1%} of test words; "
        f"P@1 {index:.1f} against {exact:.1f}"
    )


def _time_translation(asker: Asker, peer_url: str, methods: list[str]) -> None:
    sources, targets = (partial(asker.drawn, side, BATCH) for side in ("source", "target"))
    for method, k in product(methods, (10, _PAST_RANKINGS)):
        what, note = f"/translate`, `{method}`, k = {k}", _agreement(asker, method, k)
        paths = asker.paths("/translate", {"word": "source"}, alignment=method, k=str(k))
        peer = asker.gets(peer_url, asker.paths("/translate", {"word": "target"}, k=str(k)))
        print_rates(f"`GET {what}", asker.gets(asker.bench.url, paths), peer, note)
        ours = asker.batches("/translate", "words", sources, alignment=method, k=k)
        print_rates(f"`POST {what}, in batches", ours, asker.most_similar())
    ours = asker.batches("/neighbors", "words", targets, space="target")
    print_rates("`POST /neighbors`, in batches", ours, asker.most_similar())


def _time_analogies(asker: Asker, method: str) -> None:
    terms = {"a": "source", "b": "source", "c": "target"}

    def questions() -> list[Any]:
        drawn = zip(*(asker.drawn(side, BATCH) for side in terms.values()), strict=False)
        return [dict(zip(terms, one, strict=True)) for one in drawn]

    peer = asker.in_process(lambda a, b, c: asker.peer.most_similar([b, c], [a]))
    firsts = _firsts(asker, "/analogy", "answers", alignment=method, questions=questions())
    note = f"as exact search for {np.mean(firsts[0] == firsts[1]):.1%}"
    ours = asker.gets(asker.bench.url, asker.paths("/analogy", terms, alignment=method))
    print_rates("`GET /analogy`", ours, peer, note)
    ours = asker.batches("/analogy", "questions", questions, alignment=method)
    print_rates("`POST /analogy`, in batches", ours, peer)


def _time_vectors(asker: Asker, method: str, predictions: float | None) -> None:
    """`predictions` is the peer's rate."""
    client, body = asker.bench.client, io.BytesIO()
    shape = BATCH, client.call("GET", "/spaces/source")["dimensions"]
    np.save(body, np.random.default_rng(0).standard_normal(shape, np.float32))
    sent = {"params": {"alignment": method}, "headers": {"content-type": "application/x-npy"}}
    send = partial(client.send, "POST", "/transform", content=body.getvalue(), **sent)
    rate = BATCH / median(timed(send)[0] for _ in range(3))
    print_row("`POST /transform`, `.npy` batches", rate, predictions, "/s", "`predict` in process")

    def texts(side: str = "source") -> list[str]:
        return [" ".join(asker.drawn(side, _TEXT_WORDS)) for _ in range(BATCH)]

    def peer() -> float:
        theirs = texts("target")
        return BATCH / timed(lambda: [asker.peer.get_mean_vector(one.split()) for one in theirs])[0]

    ours = asker.batches("/embed", "texts", texts, alignment=method)
    print_rates("`POST /embed`, in batches", ours, peer, "`get_mean_vector` in process")


def time_queries(asker: Asker, methods: list[str], predictions: float | None) -> None:
    peer_server = sys.executable, "-m", "benchmarks.speed.peer_server", asker.peer_file
    with serving(*peer_server) as (peer_url, _):
        _time_translation(asker, peer_url, methods)
        _time_analogies(asker, methods[0])
        paths = asker.paths(
            "/similarity", {"source": "source", "target": "target"}, alignment=methods[0]
        )
        empty = asker.gets(peer_url, ["/empty"] * len(paths))
        print_rates(
            "`GET /similarity`", asker.gets(asker.bench.url, paths), empty, "an empty route"
        )
    _time_vectors(asker, methods[0], predictions)
