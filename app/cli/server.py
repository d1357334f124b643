"""Run the API, and keep a worker alive beside it."""

import gc
import logging
import socket
import subprocess
import sys
import threading
import time
from ipaddress import ip_address
from types import FrameType
from typing import TYPE_CHECKING

import uvicorn

from app.cli.output import fail, warn
from app.keys import FOLDER_VARIABLE, VARIABLES, Access

if TYPE_CHECKING:
    from app.storage.store import Store

_GRACE_SECONDS = 25
_log = logging.getLogger(__name__)


def listen(host: str, port: int, has_keys: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family)[0][4]
        if not (has_keys or ip_address(address[0]).is_loopback):
            fail(
                f"On {host} others could reach the server, so it needs a key. Set "
                f"{VARIABLES['write']}, or {FOLDER_VARIABLE} to have one generated."
            )
        listener = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        fail(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port.")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def supervise_worker() -> None:
    """The worker ends when its standard input closes, so it never outlives this process."""

    # -P keeps the working folder off the path, where a user's own app.py would shadow us.
    command = [sys.executable, "-P", "-m", "worker"]

    def keep_alive() -> None:
        while True:
            with subprocess.Popen(command, stdin=subprocess.PIPE) as worker:
                status = worker.wait()
            time.sleep(1)
            _log.warning("The worker ended; starting another.", extra={"status": status})

    threading.Thread(target=keep_alive, daemon=True).start()


def run_api(store: "Store", keys: dict[str, Access], listener: socket.socket) -> None:
    """When told to stop, it takes no more requests and finishes those that it has."""
    from threadpoolctl import threadpool_limits

    from app.api.application import create_app
    from app.api.errors import HttpProtocol
    from app.api.observing import Observed

    app = create_app(store, keys)

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            app.state.is_stopping = True
            super().handle_exit(sig, frame)

    threadpool_limits(1, "blas")  # threaded BLAS collapses under concurrent requests
    gc.freeze()  # or each full collection walks every module, and stalls queries meanwhile
    host, port = listener.getsockname()[:2]
    tell = warn if sys.stderr.isatty() else _log.info
    tell(f"vecbridge listens on http://{host}:{port}, with its API described at /docs")
    config = uvicorn.Config(
        Observed(app),
        http=HttpProtocol,
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    Server(config).run([listener])
