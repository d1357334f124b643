"""gensim behind the same FastAPI and uvicorn, and an empty route."""

from pathlib import Path

import typer
import uvicorn
from fastapi import FastAPI
from gensim.models import KeyedVectors
from pydantic import BaseModel
from threadpoolctl import threadpool_limits


class Hit(BaseModel):
    word: str
    score: float


def main(file: Path, port: int = 8000) -> None:
    vectors, app = KeyedVectors.load(str(file)), FastAPI()
    vectors.fill_norms()
    threadpool_limits(1, "blas")

    @app.get("/translate")
    def translate(word: str, k: int = 10) -> list[Hit]:
        """It is asked the target's own words, so it is spared the mapping."""
        return [Hit(word=hit, score=score) for hit, score in vectors.most_similar(word, topn=k)]

    @app.get("/empty")
    async def empty() -> dict[str, str]:
        return {}

    uvicorn.run(app, port=port, log_level="warning", access_log=False)


if __name__ == "__main__":
    typer.run(main)
