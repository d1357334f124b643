"""Give each request an id, time it, and log it."""

import logging
import re
from functools import cache
from secrets import token_hex
from time import perf_counter

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.access import needed_access
from app.logs import request_id

_HEADER = b"x-request-id"
_PLAIN_ID = re.compile(rb"[\w.:=-]{1,128}")
_SECONDS = Histogram(
    "vecbridge_request_seconds",
    "The time to answer a request.",
    ["operation", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)
_seconds_of = cache(_SECONDS.labels)
_log = logging.getLogger(__name__)


def _record(scope: Scope, status: int, seconds: float) -> None:
    operation = getattr(scope.get("route"), "name", "none")
    _seconds_of(operation, status).observe(seconds)
    is_routine = status < 400 and needed_access(scope["method"], scope["path"]) != "write"
    if _log.isEnabledFor(level := logging.DEBUG if is_routine else logging.INFO):
        # Neither headers nor the query string: they hold keys and users' words. Nor a path that
        # no route took, which could hold anything.
        path = scope["path"] if "route" in scope else None
        fields = {"method": scope["method"], "path": path, "status": status}
        _log.log(level, "A request ended.", extra=fields | {"seconds": round(seconds, 5)})


class Observed:
    """Goes around the whole application, so that it sees the answer to a fault too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        given = dict(scope["headers"]).get(_HEADER, b"")
        own = given if _PLAIN_ID.fullmatch(given) else token_hex(8).encode()
        token = request_id.set(own.decode())
        start, status, is_answered = perf_counter(), 500, False

        async def send_with_id(message: Message) -> None:
            nonlocal status, is_answered
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (_HEADER, own)]
            else:
                is_answered = not message.get("more_body")
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception:
            if not is_answered:  # otherwise it has been logged, and the connection is still good
                raise
        finally:
            _record(scope, status, perf_counter() - start)
            request_id.reset(token)
