from typing import Any, Literal

from pydantic import BaseModel, Field

from app.alignment.auto.stages import Stage
from app.alignment.methods import DEFAULT_METHOD, AnyMethod
from app.alignment.migration import MigrationReport
from app.alignment.model import Retrieval
from app.alignment.problem import CurvePoint
from app.alignment.stability import Stability
from app.alignment.validation import Validation, Verdict
from app.schemas.common import IndexStatus, Name, Request, Time


class AlignmentRequest(Request):
    source: Name
    target: Name
    dictionary: Name | None = Field(None, description="Without one, identical keys are the pairs.")
    method: AnyMethod = Field(
        default_factory=lambda: DEFAULT_METHOD, description="By default, auto."
    )
    retrieval: Literal["cosine", "csls"] | None = Field(
        None, description="The default of /translate, in place of what validates best."
    )


class SeedReport(BaseModel):
    """What became of the known pairs."""

    origin: Literal["dictionary", "identical_keys", "none"]
    pairs: int = Field(description="Pairs offered.")
    used: int = Field(description="Distinct pairs with a vector on both sides.")
    source_words: int = Field(description="Distinct source words among those.")
    coverage: float = Field(description="The share of pairs with a vector on both sides.")
    normalized: int = Field(0, description="Pairs found only under another case or Unicode form.")
    composed: int = Field(0, description="Pairs with a phrase or word composed from its parts.")
    unknown_source: int = 0
    unknown_target: int = 0
    unknown_examples: list[str] = []
    notes: list[str] = []


class Cuts(BaseModel):
    """The bounds on work that applied."""

    candidates: int = Field(description="Leading target words that can be answers.")
    csls_reference: int = Field(description="Leading source words that CSLS penalties count.")
    identical_keys: int | None = Field(description="The most identical keys taken as pairs.")


class AlignmentReport(BaseModel):
    method: AnyMethod = Field(description="With every parameter as resolved.")
    verdict: Verdict
    verdict_reason: str
    coverage: float = Field(description="The share of the dictionary that both spaces know.")
    seed: SeedReport
    retrieval: Retrieval = Field(description="What /translate uses by default.")
    validation: Validation | None = Field(description="Null for a fit without any pairs.")
    reverse_validation: Validation | None = Field(None, description="Of `auto`, target to source.")
    stages: list[Stage] = Field([], description="What each stage of `auto` added.")
    choices: dict[str, Any] | None = Field(None, description="The settings that `auto` arrived at.")
    migration: MigrationReport | None = Field(None, description="Of two spaces of opaque keys.")
    stability: Stability | None = Field(description="Of an unsupervised fit.")
    cuts: Cuts
    target_fixed: bool
    dimensions: int = Field(description="Of the vectors that /transform returns.")
    curve: list[CurvePoint]
    timings: dict[str, float]


class Alignment(AlignmentReport):
    name: str
    source: str
    target: str
    dictionary: str | None
    index_status: IndexStatus
    created_at: Time


class MethodGuide(BaseModel):
    name: str
    description: str
    choose_when: str
    needs_pairs: bool = Field(description="Whether it needs a dictionary or identical keys.")
    extra: str | None = Field(description="The optional install that it needs to do without pairs.")
    parameters: dict[str, Any] = Field(description="The JSON Schema of each.")
