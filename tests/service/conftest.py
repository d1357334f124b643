import pytest

from tests.server import Server
from tests.stock import stock


@pytest.fixture(scope="session")
def server(tmp_path_factory, new_database):
    """Shared by the tests that do not disturb it. It runs beside a user's own app.py."""
    folder = tmp_path_factory.mktemp("server")
    for name in ("app.py", "worker.py"):
        (folder / name).write_text("raise SystemExit('the wrong module was imported')")
    server = stock(Server(folder, **new_database()).start())
    yield server
    server.stop()
    server.kill_all()
