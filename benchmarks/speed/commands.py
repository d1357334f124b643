"""The command line."""

import subprocess
import sys
from functools import partial
from statistics import median
from typing import Any

from benchmarks.speed.asker import Asker
from benchmarks.speed.bench import COMMAND, pairs_in, print_row, timed

_GLOSSARY = 5_000
_EXPORTED = 50_000
_PEER_SCRIPT = (
    "import sys; from gensim.models import KeyedVectors as K; "
    "print(K.load(sys.argv[1], mmap='r').most_similar(sys.argv[2]))"
)


def _command_seconds(*command: Any) -> float:
    run = partial(subprocess.run, command, check=True, capture_output=True)
    return median(timed(run)[0] for _ in range(7))


def _time_files(asker: Asker, method: str) -> None:
    """gensim is spared starting, loading and mapping."""
    bench, peer, file = asker.bench, asker.peer, asker.bench.scratch / "export.vec"
    a_word = 1 / asker.most_similar()()
    note = "as many `most_similar` calls"

    bench.run("import", "dictionary", "test", bench.test)
    words = len({source for source, _ in pairs_in(bench.test)})
    seconds = timed(
        lambda: bench.run("evaluate", "test", "--alignment", method, "--dataset", "test")
    )[0]
    print_row(f"`vecbridge evaluate`, {words:,} words", seconds, words * a_word, "s", note)

    words = len(asker.drawn("source", _GLOSSARY))
    seconds = timed(lambda: bench.run("glossary", method, "--top", str(words)))[0]
    print_row(f"`vecbridge glossary`, {words:,} words", seconds, words * a_word, "s", note)

    first = peer.vectors_for_all(peer.index_to_key[:_EXPORTED])
    options = ["--max-words", str(_EXPORTED)]
    seconds = timed(lambda: bench.run("export", "space", "target", file, *options))[0]
    peer_seconds = timed(lambda: first.save_word2vec_format(str(file)))[0]
    print_row(
        f"`vecbridge export`, {len(first):,} words as text", seconds, peer_seconds, "s", "gensim"
    )


def time_commands(asker: Asker, method: str) -> None:
    _time_files(asker, method)
    word, python = asker.drawn("source", 1)[0], sys.executable
    seconds = _command_seconds(COMMAND, "translate", "--url", asker.bench.url, "--", method, word)
    script = _command_seconds(
        python, "-c", _PEER_SCRIPT, asker.peer_file, asker.peer.index_to_key[0]
    )
    print_row("`vecbridge translate`", seconds, script, "s", "a gensim script on its own format")
    imports = _command_seconds(python, "-c", "import scipy.linalg, fastapi")
    start = _command_seconds(COMMAND, "--help")
    print_row("`vecbridge --help`", start, imports, "s", "`import scipy.linalg, fastapi`")
