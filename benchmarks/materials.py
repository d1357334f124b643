"""Upload the spaces and data that the tables need. docs/results/paper.md lays out the folders."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from app.cli.client import Client, file_chunks, path_of
from app.cli.folders import archive_of
from app.cli.output import fail

PIVOT = "en"

_SIMILARITY = {
    "semeval17": "semeval17-crosslingual/{a}-{b}.txt",
    "rg65": "rg65-crosslingual/rg65_{A}-{B}.txt",
    "ws353": "ws353-crosslingual/cross_{a}_{b}_MWS353.txt",
}
_SIB200 = {"cs": "ces_Latn", "de": "deu_Latn", "en": "eng_Latn", "es": "spa_Latn"}
_OPENER = ("en", "es")
_QUESTIONS = 3_000

Task = dict[str, Any]


def _existing(path: Path) -> Path:
    if not path.exists():
        fail(f"{path} is missing. docs/results/paper.md lists what the folders must hold.")
    return path


def _lines(path: Path) -> list[str]:
    return [line for line in _existing(path).read_text("utf-8").splitlines() if line.strip()]


class Materials:
    """Uploading the same content again changes nothing, so a run can be repeated."""

    def __init__(self, client: Client, spaces: Path, data: Path) -> None:
        self._client, self._spaces, self._data = client, spaces, data
        self.space = cache(self._space)

    def _space(self, language: str) -> str:
        content = file_chunks(_existing(self._spaces / f"{language}.vec"))
        return self._client.make("spaces", language, content=content)["name"]

    def _pairs(self, source: str, target: str, *splits: str) -> list[list[str]]:
        paths = (self._spaces / f"{source}-{target}.{split}.txt" for split in splits)
        return [line.split() for path in paths for line in _lines(path)]

    def _joined(self, source: str, target: str, split: str) -> list[list[str]]:
        """Through English. The source's own split decides, so no test word is trained on."""
        onward: dict[str, list[str]] = {}
        for english, word in self._pairs(PIVOT, target, "train", "test"):
            onward.setdefault(english, []).append(word)
        return [
            [word, other]
            for word, english in self._pairs(source, PIVOT, split)
            for other in onward.get(english, [])
            if other != word
        ]

    def dictionary(self, source: str, target: str, split: str) -> str:
        read = self._pairs if PIVOT in (source, target) else self._joined
        pairs = [{"source": a, "target": b} for a, b in read(source, target, split)]
        path = path_of("dictionaries", f"{source}-{target}.{split}")
        return self._client.call("PUT", path, json={"pairs": pairs})["name"]

    def _dataset(self, name: str, kind: str, content: bytes) -> str:
        self._client.call("PUT", path_of("datasets", name), params={"kind": kind}, content=content)
        return name

    def translation(self, source: str, target: str) -> list[Task]:
        return [{"task": "translation", "dataset": self.dictionary(source, target, "test")}]

    def analogy(self, source: str, target: str) -> list[Task]:
        folder = _existing(self._data / "analogy/brychcin2019")
        first, second = (
            self._dataset(f"brychcin-{language}", "analogy", archive_of(folder, f"{language}.txt"))
            for language in sorted((source, target))
        )
        names = {"dataset": first, "target_dataset": second, "swap": source > target}
        return [{"task": "analogy", **names, "max_questions": _QUESTIONS}]

    def similarity(self, source: str, target: str) -> list[Task]:
        tasks = []
        for name, pattern in _SIMILARITY.items():
            for a, b in ((source, target), (target, source)):
                file = pattern.format(a=a, b=b, A=a.upper(), B=b.upper())
                if (path := _existing(self._data / "similarity") / file).exists():
                    dataset = self._dataset(f"{name}-{a}-{b}", "similarity", path.read_bytes())
                    tasks.append({"task": "similarity", "dataset": dataset, "swap": a != source})
        return tasks

    def _topics(self, language: str, split: str) -> str:
        path = _existing(self._data / "classification/sib200" / _SIB200[language] / f"{split}.tsv")
        return self._dataset(f"sib200-{language}.{split}", "classification", path.read_bytes())

    def _reviews(self, language: str, split: str) -> str:
        """Positive or negative, as in the paper: the strong labels join the plain ones."""
        folder = self._data / "classification/opener" / language / split
        rows = [
            json.dumps({"text": text, "label": label})
            for label in ("neg", "pos")
            for strength in ("", "str")
            for text in _lines(folder / f"{strength}{label}.txt")
        ]
        return self._dataset(
            f"opener-{language}.{split}", "classification", "\n".join(rows).encode()
        )

    def classification(self, source: str, target: str) -> list[Task]:
        tasks = []
        for task, languages, upload in (
            ("topic", _SIB200, self._topics),
            ("sentiment", _OPENER, self._reviews),
        ):
            if source in languages and target in languages:
                names = {
                    "dataset": upload(source, "train"),
                    "test_dataset": upload(source, "test"),
                    "target_dataset": upload(target, "train"),
                    "target_test_dataset": upload(target, "test"),
                }
                tasks += [{"task": task, **names, "classifier": one} for one in ("cnn", "lstm")]
        return tasks
