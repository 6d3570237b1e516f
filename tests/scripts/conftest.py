import pytest

from deepweb_spiders.demo.archive import ARCHIVE_SCRIPT, Archive
from deepweb_spiders.store.open import open_store
from tests.support.script_runs import run_script


@pytest.fixture
def store(tmp_path):
    with open_store(str(tmp_path / "deepweb.db")) as opened:
        yield opened


@pytest.fixture
def archive(store):
    """The demo's archive, read into `store`."""
    site = Archive()
    run_script(store, ARCHIVE_SCRIPT.read_text(), site)
    return site
