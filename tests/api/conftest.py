import pytest

from tests.support.chat_server import ChatServer
from tests.support.projects import Folder, numbered_cases


@pytest.fixture
def folder(tmp_path):
    """Its model answers `right`, and its one candidate is the same model."""
    with ChatServer(lambda prompt: "right") as server:
        folder = Folder(tmp_path, server, numbered_cases(6), bars={"overall": "100%"})
        folder.watch["candidates"] = {"next": folder.watch["target"]}
        folder.save()
        folder.model = server
        yield folder
