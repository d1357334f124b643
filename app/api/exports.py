from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from app.api.dependencies import FILE_RESPONSE, FILE_SCHEMA, OpenLibrary
from app.formats.export import SUFFIXES
from app.formats.glossary import MEDIA_TYPES
from app.schemas import exports as schemas
from app.schemas.common import Name
from app.schemas.queries import TransformResponse
from app.services import exports
from app.services.glossary import as_table, make_glossary

router = APIRouter(tags=["exports"])

_BYTES = "application/octet-stream"
_GLOSSARY: dict[str, Any] = {
    "response_model": schemas.Glossary,
    "responses": {200: {"content": dict.fromkeys(MEDIA_TYPES.values(), FILE_SCHEMA)}},
}


def _saved_as(name: str) -> dict[str, str]:
    """A Name holds nothing that would need quoting."""
    return {"content-disposition": f'attachment; filename="{name}"'}


def _streamed(content: Iterator[bytes], stem: str, query: schemas.VectorsQuery) -> Response:
    headers = _saved_as(stem + SUFFIXES[query.format])
    return StreamingResponse(content, headers=headers, media_type=_BYTES)


@router.get("/spaces/{name}/vectors", **FILE_RESPONSE)
def export_space(
    name: Name, query: Annotated[schemas.VectorsQuery, Query()], library: OpenLibrary
) -> Response:
    """The words and their vectors, as they were imported."""
    return _streamed(exports.space_vectors(library, name, query), name, query)


@router.get("/alignments/{name}/vectors", **FILE_RESPONSE)
def export_aligned_vectors(
    name: Name, query: Annotated[schemas.AlignedVectorsQuery, Query()], library: OpenLibrary
) -> Response:
    """One side's words as unit vectors in the space that both sides share."""
    opened = library.alignment(name)
    return _streamed(exports.aligned_vectors(opened, query), f"{opened.name}.{query.side}", query)


@router.post("/vectors")
def word_vectors(request: schemas.WordVectorsRequest, library: OpenLibrary) -> TransformResponse:
    """Some words' unit vectors: on either side of an alignment, or centred in one space."""
    return exports.word_vectors(library, request)


@router.get("/alignments/{name}/map", **FILE_RESPONSE)
def export_map(name: Name, library: OpenLibrary) -> Response:
    """The map and its preprocessing as an .npz, to apply with NumPy alone."""
    opened = library.alignment(name)
    headers = _saved_as(f"{opened.name}.map.npz")
    return Response(exports.map_file(opened), headers=headers, media_type=_BYTES)


@router.post("/glossary", **_GLOSSARY)
def glossary(request: schemas.GlossaryRequest, library: OpenLibrary) -> schemas.Glossary | Response:
    """Translations with their confidence, in a form that goes back in as a dictionary."""
    made, format = make_glossary(library, request), request.format
    if format == "json":
        return made
    headers = _saved_as(f"{made.alignment}.glossary.{format}")
    return Response(as_table(made, format), headers=headers, media_type=MEDIA_TYPES[format])


@router.get("/glossary", **_GLOSSARY)
def glossary_of_top_words(
    query: Annotated[schemas.GlossaryQuery, Query()], library: OpenLibrary
) -> schemas.Glossary | Response:
    return glossary(schemas.GlossaryRequest(**dict(query)), library)
