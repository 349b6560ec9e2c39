import pytest

from driftwatch.store.database import Store


@pytest.fixture
def store(address, tmp_path):
    with Store(address, tmp_path) as opened:
        yield opened
