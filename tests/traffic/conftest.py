import pytest

from tests.support.chat_server import ChatServer
from tests.support.postgres import address, cluster, database
from tests.support.projects import Folder

__all__ = ["address", "cluster", "database"]


@pytest.fixture
def model():
    with ChatServer(lambda prompt: "right") as server:
        yield server


@pytest.fixture
def folder(tmp_path, model):
    case = {"case_id": "pin", "input": "How do I reset my PIN?", "expected": "right"}
    return Folder(tmp_path / "project", model, [case], schedule={"smoke": None, "full": None})


@pytest.fixture
def on_both_stores(folder, address):
    folder.config["store"] = address
    folder.save()
    return folder
