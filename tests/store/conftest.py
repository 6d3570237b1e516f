import pytest

from deepweb_spiders.store.open import open_store
from tests.support.stores import book_shops


@pytest.fixture
def store(store_url):
    with open_store(store_url) as opened:
        yield opened


@pytest.fixture
def shops(store):
    store.write(book_shops())
    return store
