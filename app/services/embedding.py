"""Turn texts into vectors."""

from collections.abc import Sequence

import numpy as np

from app.errors import TooLarge
from app.evaluation.texts import Texts, tokenize
from app.schemas.embedding import EmbeddedText, EmbedRequest, EmbedResponse
from app.search.side import Side
from app.services.asking import sides_of, within_limits
from app.services.library import Library

_CHARACTERS_A_RESULT = 5


def read_texts(side: Side, texts: Sequence[str]) -> Texts:
    def is_stored(word: str) -> bool:
        return bool(side.vocabulary.spellings(word))

    tokenized = [list(tokenize(text, is_stored)) for text in texts]
    words = list(dict.fromkeys(token for tokens in tokenized for token in tokens))
    located = side.locate(words)
    rows = {words[at]: row for row, at in enumerate(located.known)}
    return Texts(
        located.vectors,
        [np.array([rows[one] for one in tokens if one in rows], np.intp) for tokens in tokenized],
        [[token for token in tokens if token not in rows] for tokens in tokenized],
    )


def embed(library: Library, request: EmbedRequest) -> EmbedResponse:
    within_limits(library, len(request.texts))
    limit = _CHARACTERS_A_RESULT * library.store.settings.max_results
    if (characters := sum(map(len, request.texts))) > limit:
        raise TooLarge(
            "batch_too_large",
            f"The texts have {characters:,} characters; the limit is {limit:,}. Send fewer.",
        )
    source, target, heading = sides_of(library, request)
    texts = read_texts(source if request.side == "source" else target, request.texts)
    # Further digits of a unit vector are float32's noise, and double the time to read the JSON.
    means = texts.means().astype(np.float64).round(8)
    return EmbedResponse(
        **heading,
        vectors=[mean.tolist() if mean.any() else None for mean in means],
        unknown_share=texts.unknown_share,
        results=[
            EmbeddedText(tokens=len(rows) + len(unknown), unknown=unknown)
            for rows, unknown in zip(texts.rows, texts.unknown, strict=True)
        ],
    )
