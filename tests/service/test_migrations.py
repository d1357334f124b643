from concurrent.futures import ThreadPoolExecutor

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from app.storage.tables import Base


def test_migrations_at_once_build_the_tables_that_the_code_declares(installations):
    server = installations()
    assert "vecbridge migrate" in server.run("worker").stderr
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(server.run, ["migrate"] * 2))
    assert [run.returncode for run in runs] == [0, 0], runs

    def is_ours(name, kind, _):
        return kind != "table" or name in Base.metadata.tables

    with server.database() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_ours})
        assert compare_metadata(context, Base.metadata) == []
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "A later vecbridge" in server.run("migrate").stderr
