from pydantic import Field

from app.schemas.common import Name, Request, Time


class AliasRequest(Request):
    alignment: Name


class Alias(AliasRequest):
    name: str
    created_at: Time
    switched_at: Time = Field(description="When it came to stand for this alignment.")
