"""A route for queries that take less time than FastAPI takes to unpack their parameters."""

from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints
from urllib.parse import parse_qsl

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import ValidationError
from pydantic_core import to_json

from app.api.errors import as_request_error


class LeanRoute(APIRoute):
    """For `async def route(query: Annotated[Model, Query()], request: Request) -> Answer`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        endpoint = self.endpoint
        validate = get_type_hints(endpoint)["query"].model_validate

        async def handle(request: Request) -> Response:
            text = request.scope["query_string"].decode("latin-1")
            try:
                query = validate(dict(parse_qsl(text, keep_blank_values=True)))
            except ValidationError as error:
                raise as_request_error(error, "query") from None
            return Response(to_json(await endpoint(query, request)), media_type="application/json")

        return handle
