import pytest
from sqlalchemy import create_engine

from driftwatch.store.address import libpq_parameters, parse_address, shown
from tests.support.chat_server import ChatServer
from tests.support.programs import free_port
from tests.support.projects import Folder, numbered_cases


@pytest.mark.parametrize(
    ("address", "hosts", "ports"),
    [
        ("postgresql://h1:5432,h2:5433/db", "h1,h2", "5432,5433"),
        ("postgres://me:hunter2@h1,[::1]:7/db?sslmode=require", "h1,::1", "5432,7"),
        ("postgresql://me:hunter2,x@/db?host=a:1&host=b:2", "a,b", "1,2"),
        ("postgresql:///db?host=a,b&port=1,2", "a,b", "1,2"),
        ("postgresql:///db?host=a,b&port=9", "a,b", "9,9"),
        ("postgresql:///db?host=/run/pg&port=9", "/run/pg", "9"),
        ("postgresql://me:hunter2,x@h:9/db", "h", "9"),
    ],
)
def test_the_store_and_the_queue_get_the_same_hosts_and_ports(tmp_path, address, hosts, ports):
    url = parse_address(address, tmp_path)
    for given in (libpq_parameters(url), create_engine(url).dialect.create_connect_args(url)[1]):
        assert (given["host"], str(given["port"]), given["dbname"]) == (hosts, ports, "db")
    assert "hunter2" not in shown(url)


def test_a_database_that_is_down_is_no_verdict_and_not_bad_usage(tmp_path):
    with ChatServer() as server:
        project = Folder(tmp_path, server, numbered_cases(1))
        project.config["store"] = f"postgresql://127.0.0.1:{free_port()}/db"
        project.save()
        assert "check `store`" in project.run("status", status=3).stderr
