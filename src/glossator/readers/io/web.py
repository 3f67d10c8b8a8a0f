"""The one way to ask a web server: through the user's proxy, with retries, naming who asks."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from glossator.errors import UsageError
from glossator.readers.io.streams import AccessError

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse, PoolManager

_TIMEOUT_SECONDS = 30
_LONGEST_WAIT = 60  # seconds that a server may ask for
_LONGEST_WAIT_FOR_A_WIKI = 3600


class ConnectionFailedError(AccessError):
    """The server could not be reached, or broke off."""


def is_web(name: str) -> bool:
    return name[:8].lower().startswith(("http://", "https://"))


@contextmanager
def request(
    url: str,
    method: str = "GET",
    *,
    headers: Mapping[str, str] | None = None,
    body: str | None = None,
    accepted: Collection[int] = (200,),
    contact: str | None = None,
    is_patient: bool = False,
) -> Iterator[BaseHTTPResponse]:
    """The response, unread. `contact` is an email address or a URL for the server's operators."""
    from urllib3.exceptions import HTTPError

    name = url.partition("?")[0] if is_patient else url
    if not is_web(url):
        raise UsageError(f"{name} is no address: begin it with https://")
    pool = _connections(url)
    agent = pool.headers["user-agent"]
    if contact:
        agent += f" ({quote(contact, safe=' @:/;,+=?&%#')})"
    retries = pool.connection_pool_kw["retries"].new(
        allowed_methods=[method],
        retry_after_max=_LONGEST_WAIT_FOR_A_WIKI if is_patient else _LONGEST_WAIT,
    )
    sent = {**(pool.headers if headers is None else headers), "user-agent": agent}
    try:
        with pool.request(
            method, url, body=body, headers=sent, retries=retries, preload_content=False
        ) as response:
            if response.status not in accepted:
                answer = f"the server answered {response.status} {response.reason}"
                raise AccessError(name, f"{answer}. Check the address, or try again later")
            response.auto_close = False  # type: ignore[attr-defined]
            yield response
    except HTTPError as error:
        raise ConnectionFailedError(
            name,
            f"the connection failed ({getattr(error, 'reason', error)}). "
            "Check the address and the network, and run the command again",
        ) from error


def _connections(url: str) -> PoolManager:
    """The pool for this URL, which retries, and goes through the user's proxy if one is set."""
    from urllib.parse import urlsplit
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    return _pool(None if proxy_bypass(parts.netloc) else getproxies().get(parts.scheme))


@cache
def _pool(proxy: str | None) -> PoolManager:
    from importlib.metadata import version

    import urllib3

    retries = urllib3.Retry(
        total=None,
        connect=2,
        read=2,
        status=3,
        other=0,
        redirect=10,
        status_forcelist=(429, 502, 503, 504),
        backoff_factor=0.5,
        raise_on_status=False,
    )
    headers = urllib3.make_headers(
        accept_encoding=True, user_agent=f"glossator/{version('glossator')}"
    )
    settings: dict[str, Any] = {"headers": headers, "retries": retries, "timeout": _TIMEOUT_SECONDS}
    return urllib3.ProxyManager(proxy, **settings) if proxy else urllib3.PoolManager(**settings)
