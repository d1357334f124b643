"""A server to time, the files that it gets, and the table's rows."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import psutil

from app.cli.client import Client

Result = TypeVar("Result")

COMMAND = str(Path(sys.executable).with_name("vecbridge"))


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


@contextmanager
def serving(*command: str | Path, **variables: str) -> Iterator[tuple[str, int]]:
    """The URL and the process id of a command that takes --port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    own = {name: value for name, value in os.environ.items() if "VECBRIDGE" not in name}
    with subprocess.Popen([*command, "--port", str(address[1])], env=own | variables) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError), socket.create_connection(address):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{address[1]}", process.pid
        finally:
            process.terminate()


@contextmanager
def vecbridge_serving(folder: Path) -> Iterator[tuple[str, int]]:
    with serving(COMMAND, "serve", "--data-dir", folder, VECBRIDGE_LOG_LEVEL="error") as (url, pid):
        while not Client(url).call("GET", "/readyz")["workers"]:
            time.sleep(0.1)
        time.sleep(3)  # for the process that jobs are forked from
        yield url, pid


@dataclass
class Bench:
    url: str
    pid: int
    scratch: Path
    source: Path
    target: Path
    training: Path
    test: Path
    candidates: int | None

    @cached_property
    def client(self) -> Client:
        return Client(self.url)

    def run(self, *arguments: str | Path) -> None:
        subprocess.run([COMMAND, *arguments, "--url", self.url], check=True, capture_output=True)

    def settle(self) -> None:
        """Wait for every job, so that nothing runs beside what is timed next."""
        for job in self.client.call("GET", "/jobs")["items"]:
            if job["status"] in ("queued", "running"):
                self.client.finish(job)

    def resident_bytes(self) -> int:
        """Of the largest job, with the processes that it has started."""
        sizes = [0]
        for process in psutil.Process(self.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if (parent := process.parent()) and parent.cmdline() == process.cmdline():  # a fork
                    sizes.append(
                        sum(one.memory_info().rss for one in (process, *process.children()))
                    )
        return max(sizes)

    def words(self, space: str) -> list[str]:
        words: list[str] = []
        while True:
            paging = {"vectors": False, "offset": len(words), "limit": 10_000}
            page = self.client.call("GET", f"/spaces/{space}/words", params=paging)
            words += [item["word"] for item in page["items"]]
            if len(words) == page["total"]:
                return words


def pairs_in(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text("utf-8").splitlines() if line.strip()]


def print_heading(title: str) -> None:
    print(f"\n### {title}\n\n| | vecbridge | Peer | Ratio | |\n|---|---|---|---|---|", flush=True)


def print_row(what: str, ours: float, peer: float | None, unit: str, note: str = "") -> None:
    """The ratio is above 1 where vecbridge is ahead. Rates have a unit that starts with a slash."""

    def shown(value: float | None) -> str:
        if value is None:
            return ""
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"

    ratio = f"{ours / peer if unit.startswith('/') else peer / ours:.2g}" if peer else ""
    print(
        f"| {what} | {shown(ours)} | {shown(peer)} | {ratio and f'{float(ratio):g}'} | {note} |",
        flush=True,
    )
