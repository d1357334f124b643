"""How long a query waits while the server does something else."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from time import sleep

import numpy as np

from benchmarks.speed.asker import Asker
from benchmarks.speed.bench import print_row
from benchmarks.speed.jobs import fit_request
from benchmarks.speed.load import load


def _time_beside(asker: Asker, paths: list[str], what: str, work: Callable[[], object]) -> None:
    """Queries on one connection, for as long as `work` takes."""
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


def time_waiting(asker: Asker, method: str) -> None:
    """Before anything else has opened the alignment."""
    client = asker.bench.client

    def fit() -> None:
        job = client.call("PUT", "/alignments/beside", json=fit_request("kls"))
        client.call("GET", f"/jobs/{job['id']}", params={"wait": 20})
        client.call("POST", f"/jobs/{job['id']}/cancel")

    asker.post("/similarity", space="source", pairs=[])
    paths = asker.paths("/similarity", {"source": "source", "target": "source"}, space="source")
    _time_beside(asker, paths, "at rest", partial(sleep, 3))
    opening = partial(asker.post, "/translate", alignment=method, words=[])
    _time_beside(asker, paths, "while an alignment and its indexes load", opening)
    paths = asker.paths("/translate", {"word": "source"}, alignment=method)
    _time_beside(asker, paths, "while a fit runs", fit)
    asker.bench.settle()
