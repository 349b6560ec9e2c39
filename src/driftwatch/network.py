"""HTTP rules that targets, notifiers and the server share."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from urllib.parse import urlsplit


def proxy_for(url: str) -> str | None:
    """The environment's proxy, unless NO_PROXY names the host or the host is this machine."""
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    host, host_and_port = parts.hostname or "", parts.netloc.rpartition("@")[2]
    proxy = getproxies().get(parts.scheme)
    if not proxy or is_loopback(host) or proxy_bypass(host) or proxy_bypass(host_and_port):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def http_address(host: str, port: int) -> str:
    """Where a browser on this machine finds a server that listens there."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def retry_after(headers: Mapping[str, str], longest: float = float("inf")) -> float | None:
    """The seconds that a server asks us to wait, given as a number or a date, up to `longest`."""
    named = {name.lower(): value for name, value in headers.items()}
    seconds = None
    for name, unit in (("retry-after", 1.0), ("retry-after-ms", 0.001)):
        if re.fullmatch(r"\d+(\.\d+)?", value := named.get(name, "").strip(), re.ASCII):
            seconds = float(value) * unit
    if seconds is None:
        with suppress(ValueError, OverflowError):
            date = parsedate_to_datetime(named.get("retry-after", ""))
            seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    return None if seconds is None else min(max(seconds, 0.0), longest)
