"""A client light enough to share two cores with the server that it loads."""

import asyncio
import re
from collections.abc import Iterable
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


class Load(NamedTuple):
    rate: float
    milliseconds: np.ndarray


def load(url: str, paths: Iterable[str], connections: int = 8, seconds: float = 5) -> Load:
    """GET each path once, until there are none left or the time is up."""
    address, left, taken, start = urlsplit(url), iter(paths), [], perf_counter()

    async def ask() -> None:
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        for path in left:
            sent = perf_counter()
            writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            if not (head.startswith(b"HTTP/1.1 200") and (length := _LENGTH.search(head))):
                raise RuntimeError(f"{path} was answered with {head!r}")
            await reader.readexactly(int(length[1]))
            taken.append(perf_counter() - sent)
            if sent - start > seconds:
                break
        writer.close()

    async def ask_on_all() -> None:
        await asyncio.gather(*(ask() for _ in range(connections)))

    asyncio.run(ask_on_all())
    return Load(len(taken) / (perf_counter() - start), 1000 * np.array(taken))
