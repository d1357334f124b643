"""Build the HNSW index of a space, or of a table that an alignment has moved."""

from app.search import index
from app.services.attempt import Attempt
from app.services.indexes import moved_tables
from app.services.library import INDEX_FILE, Library
from app.services.memory import job_memory, require_room
from app.storage.tables import AlignmentRow, IndexRow, SpaceRow


def build_index(attempt: Attempt) -> None:
    library = Library(attempt.store)
    with attempt.store.transaction() as session:
        row = attempt.product(session, IndexRow)
        if row.space_id:
            space = library.vocabulary(session.get_one(SpaceRow, row.space_id)).space
            table = space.table
        else:
            model = library.model(session, session.get_one(AlignmentRow, row.alignment_id))
            table = moved_tables(model)[row.role].table
    require_room(
        table.nbytes + index.index_bytes(*table.shape),
        job_memory(attempt.store.settings),
        f"An index of {len(table):,} x {table.shape[1]:,} vectors",
        "Import the space with a lower max_candidates",
    )
    checksum = index.build_index(
        table, attempt.folder / INDEX_FILE, lambda share: attempt.stage("build", share)
    )
    with attempt.publishing(IndexRow) as (_, row):
        row.checksum = checksum
