import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from tests.postgres import Postgres
from tests.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever modules are loaded, which differ from run to run.
providers._get_local_constants = providers.Constants


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="Run the servers on PostgreSQL.")


@pytest.fixture(scope="session")
def postgres():
    running = Postgres()
    yield running
    running.remove()


@pytest.fixture(scope="session")
def new_database(request):
    """Gives the settings for an empty database of the kind that this run tests."""
    if not request.config.getoption("postgresql"):
        return dict
    running = request.getfixturevalue("postgres")
    return lambda: {"database_url": running.new_database()}


@pytest.fixture
def installations(tmp_path, new_database):
    """Makes servers for one test, each in a folder of its own, and kills what is left of them."""
    made = []

    def make(**settings):
        folder = tmp_path / f"server{len(made)}"
        folder.mkdir()
        database = {} if "database_url" in settings else new_database()
        made.append(Server(folder, **database, **settings))
        return made[-1]

    yield make
    for server in made:
        server.kill_all()


@pytest.fixture
def own_server(installations):
    return lambda *options, **settings: installations(**settings).start(*options)
