from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.speed import commands, jobs, queries, waiting
from benchmarks.speed.asker import Asker
from benchmarks.speed.bench import Bench, print_heading, vecbridge_serving
from benchmarks.speed.padding import write_padded


def _run(bench: Bench, methods: list[str]) -> None:
    peer = jobs.time_import(bench)
    yardstick = jobs.time_kernel_ridge(bench)
    for method in methods:
        jobs.time_fit(bench, method, yardstick.seconds)
    asker = Asker(bench, peer)
    waiting.time_waiting(asker, methods[0])
    queries.time_queries(asker, methods, yardstick.rate)
    commands.time_commands(asker, methods[0])


def main(
    folder: Annotated[Path, typer.Argument(help="Holds fr.vec, fr-en.train.txt, fr-en.test.txt.")],
    tasks: Annotated[list[str], typer.Argument(help="Such as fr-en.")],
    methods: Annotated[list[str], typer.Option("--method")] = ["kls", "auto"],  # noqa: B006
    words: Annotated[
        int | None,
        typer.Option(help="Pad the target to this many words, all candidates."),
    ] = None,
) -> None:
    """Print a Markdown table for each task. It starts a server of its own, and needs gensim."""
    for task in tasks:
        with TemporaryDirectory() as name, vecbridge_serving(Path(name)) as (url, pid):
            scratch = Path(name)
            files = [folder / f"{space}.vec" for space in task.partition(".")[0].split("-")]
            if words:
                files[1] = write_padded(files[1], scratch, words)
            training, test = (folder / f"{task}.{part}.txt" for part in ("train", "test"))
            print_heading(f"{task}, padded to {words:,} words" if words else task)
            _run(Bench(url, pid, scratch, files[0], files[1], training, test, words), methods)


typer.run(main)
