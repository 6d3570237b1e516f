import uuid

import pytest
from hypothesis import settings

from deepweb_spiders.store.open import open_store
from tests.support import services

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folder_and_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DEEPWEB_STORE", "REDIS_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def mongod(tmp_path_factory):
    with services.mongod(tmp_path_factory.mktemp("mongod")) as server:
        yield server


@pytest.fixture
def mongo_url(mongod):
    return f"{mongod.url}/test_{uuid.uuid4().hex}"


@pytest.fixture
def redis_url(tmp_path_factory):
    with services.redis_server(tmp_path_factory.mktemp("redis")) as server:
        yield server.url


@pytest.fixture(params=["sqlite", "mongodb"])
def store_url(request, tmp_path):
    """The address of an empty store of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "store.db")
    return request.getfixturevalue("mongo_url")


@pytest.fixture(scope="session")
def chromium():
    return services.program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def stored():
    def read(collection, store="deepweb.db"):
        with open_store(store, create=False) as opened:
            return list(opened.find(collection))

    return read
