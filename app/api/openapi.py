"""What FastAPI cannot know of the API's description."""

from typing import Any

from app.api.access import needed_access
from app.api.errors import MEDIA_TYPE
from app.schemas.common import ProblemDocument
from app.schemas.dictionaries import DictionaryPairs

_ERRORS = ("400", "401", "403", "404", "409", "413", "422", "429", "503")


def completed(document: dict[str, Any]) -> dict[str, Any]:
    components = document["components"]
    for model in (DictionaryPairs, ProblemDocument):  # routes refer to these by hand
        schema = model.model_json_schema(ref_template="#/components/schemas/{model}")
        schema.pop("$defs", None)
        components["schemas"].setdefault(model.__name__, schema)
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    problem = {"schema": {"$ref": "#/components/schemas/ProblemDocument"}}
    components["responses"] = {
        "Problem": {"description": "An error, with its cause.", "content": {MEDIA_TYPE: problem}}
    }
    components["securitySchemes"] = {
        "key": {"type": "http", "scheme": "bearer", "description": "Where the server has keys."}
    }
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            operation["responses"] |= {
                status: {"$ref": "#/components/responses/Problem"} for status in _ERRORS
            }
            if needed_access(method.upper(), path):
                operation["security"] = [{"key": []}, {}]
    return document
