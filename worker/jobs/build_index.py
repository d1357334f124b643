"""Build an HNSW index of a space or of a moved table, or an alignment's rankings."""

from functools import partial

import numpy as np

from app.alignment.placement import View
from app.search import index
from app.search.ranking_ahead import measure_effort, rank_ahead
from app.search.rankings import Rankings
from app.services.attempt import Attempt
from app.services.indexes import RANKINGS, graphs_of, moved_tables
from app.services.jobs import get_job, wait_for
from app.services.library import Library
from app.services.memory import job_memory, require_room
from app.storage.blobs import checksum_of
from app.storage.tables import AlignmentRow, IndexRow, SpaceRow


def _require_room(attempt: Attempt, view: View, needed: int) -> None:
    require_room(
        needed,
        job_memory(attempt.store.settings),
        f"An index of {view.space.candidates:,} x {view.dimensions:,} vectors",
        "Import the space with a lower max_candidates",
    )


def _graph(attempt: Attempt, view: View) -> None:
    shape = view.space.candidates, view.dimensions
    _require_room(attempt, view, index.bytes_to_build(*shape))
    index.build_index(view.vectors, shape, attempt.folder, partial(attempt.stage, "build"))


def _rankings(attempt: Attempt, library: Library, name: str, reverse: bool) -> None:
    store, translator = attempt.store, library.translator(name, reverse).translator
    view = translator.target.view
    _require_room(attempt, view, 3 * 4 * view.space.candidates * view.dimensions)  # three copies
    hits = rank_ahead(translator, reverse, attempt.stage)
    with store.transaction() as session:
        row = session.get_one(AlignmentRow, attempt.product(session, IndexRow).alignment_id)
        (graph,) = graphs_of(row, translator.retriever.candidates, reverse)
    # The graph was queued first, but another worker may still be building it.
    if (job := get_job(store, graph.job_id)).status == "running":
        wait_for(store, job, partial(attempt.stage, "wait", 0))
    effort = measure_effort(translator, library.translator(name, reverse).translator.target.index)
    Rankings(hits.rows.astype(np.int32), hits.scores, effort).save(attempt.folder)


def build_index(attempt: Attempt) -> None:
    library, view = Library(attempt.store), None
    with attempt.store.transaction() as session:
        row = attempt.product(session, IndexRow)
        if row.space_id:
            view = View(library.vocabulary(session.get_one(SpaceRow, row.space_id)).space)
        else:
            owner = session.get_one(AlignmentRow, row.alignment_id)
            if placement := moved_tables(library.model(session, owner)).get(row.role):
                view = View(library.vocabulary(getattr(owner, row.role)).space, placement)
    if view:
        _graph(attempt, view)
    else:
        _rankings(attempt, library, owner.name, row.role == RANKINGS[True])
    checksum = checksum_of(attempt.folder)
    with attempt.publishing(IndexRow) as (_, row):
        row.checksum = checksum
