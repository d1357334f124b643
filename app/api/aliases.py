from app.api.collections import collection
from app.api.dependencies import OpenLibrary
from app.schemas.aliases import Alias, AliasRequest
from app.schemas.common import Name
from app.services import aliases
from app.storage.tables import AliasRow

router = collection(AliasRow, Alias, aliases.describe_alias)


@router.put("/{name}")
def put_alias(name: Name, request: AliasRequest, library: OpenLibrary) -> Alias:
    """Make a name stand for an alignment in queries, or switch it to another, on every replica."""
    return aliases.switch_alias(library, name, request)
