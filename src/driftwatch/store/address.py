"""Where the store is, and how that is said without its password."""

import re
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from driftwatch.records.faults import UserError

_REMEDY = "write it as sqlite:///PATH or postgresql://USER:PASSWORD@HOST/DATABASE"

# Without these, a server that vanishes from the network is waited on for hours.
_PATIENCE = {
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}


def parse_address(address: str, root: Path, name: str = "`store`") -> URL:
    """A relative SQLite path starts at `root`. `name` is what a refusal calls the address."""
    try:
        url = _with_hosts_as_libpq_lists_them(address)
    except (ArgumentError, ValueError):
        raise UserError(f"{name} is not a database address; {_REMEDY}") from None
    if url.drivername == "sqlite" and url.database and url.database != ":memory:":
        return url.set(database=str(root / Path(url.database).expanduser()))
    if url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise UserError(f"{name} must be a SQLite file or a PostgreSQL database; {_REMEDY}")
    if address.count("@") > 1:  # the rest of the password would be taken for a host, and shown
        raise UserError(f"{name} has more than one @; write one in a name or password as %40")
    defaults = {**_PATIENCE, "application_name": "driftwatch"}
    return url.set(
        drivername="postgresql+psycopg", query={**defaults, **url.query, "client_encoding": "utf8"}
    )


def _with_hosts_as_libpq_lists_them(address: str) -> URL:
    """Several hosts, as `h1:5432,h2:5432` or `?host=h1:5432&host=h2:5432`, become two lists."""
    several = re.match(r"postgres[^/]*://(?:[^/?]*@)?([^/?@]*,[^/?@]*)(?=[/?]|$)", address)
    url = make_url(address[: several.start(1)] + address[several.end(1) :] if several else address)
    listed = ",".join(url.normalized_query.get("host", ())) or (several and unquote(several[1]))
    if not listed:
        return url
    hosts, ports = [], []
    for each in listed.split(","):
        with_port = re.fullmatch(r"(\[.*\]|[^:]*):(\d+)", each)
        hosts.append((with_port[1] if with_port else each).strip("[]"))
        ports.append(with_port[2] if with_port else "")
    given = ",".join(url.normalized_query.get("port", ())) or str(url.port or "")
    if not any(ports) and "," in given:
        ports = given.split(",")
    lists = {"host": ",".join(hosts), "port": ",".join(port or given or "5432" for port in ports)}
    return url.update_query_dict(lists if len(hosts) > 1 or any(ports) else {})


def file_of(url: URL) -> Path | None:
    """None for PostgreSQL."""
    return Path(url.database or "") if url.drivername == "sqlite" else None


def shown(url: URL) -> str:
    where = {name: url.query[name] for name in ("host", "port") if name in url.query}
    return str(file_of(url) or unquote(str(url.set(drivername="postgresql", query=where))))


def libpq_parameters(url: URL) -> dict[str, str]:
    """A PostgreSQL address under libpq's names, for clients other than the store's own."""
    named = url.translate_connect_args(username="user", database="dbname")
    listed = {name: ",".join(values) for name, values in url.normalized_query.items()}
    return {name: str(value) for name, value in (named | listed).items()}
