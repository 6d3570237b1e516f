import pytest

from deepweb_spiders.store.open import open_store


@pytest.fixture
def store(store_url):
    with open_store(store_url) as opened:
        yield opened
