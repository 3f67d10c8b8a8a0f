"""The one way to ask a web server: through the user's proxy, with retries, naming who asks."""

from __future__ import annotations

import time
from base64 import b64encode
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from glossator.errors import UsageError
from glossator.readers.io.addresses import is_web, scrubbed, split_login, without_secrets
from glossator.readers.io.streams import AccessError

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse, PoolManager

_TIMEOUT_SECONDS = 30
_PASSING_FAULTS = (429, 500, 502, 503, 504)
# The seconds before each further try, unless the server says how long.
_WAITS = (0.5, 1, 2)
WAITS_FOR_A_WIKI = (5, 10, 20, 40, 80)  # Wikimedia asks for five seconds at least
_LONGEST_WAIT = 60  # seconds that a server may ask for
_LONGEST_WAIT_FOR_A_WIKI = 3600


class ConnectionFailedError(AccessError):
    """The server could not be reached, or broke off."""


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
    """The response, unread. `contact` is an email address or a URL for the server's operators.

    A login in the URL is sent to its host, and urllib3 drops it on a redirect to another.
    """
    from urllib3.exceptions import HTTPError

    name = without_secrets(url).partition("?")[0] if is_patient else without_secrets(url)
    if not is_web(url):
        raise UsageError(f"{name.rpartition('@')[2]} is no address: begin it with https://")
    url, login = split_login(url)
    pool = _connections(url)
    agent = pool.headers["user-agent"]
    if contact:
        agent += f" ({quote(contact, safe=' @:/;,+=?&%#')})"
    sent = {**(headers or {}), "user-agent": agent}
    if login:
        pair = unquote(login if ":" in login else f"{login}:")
        sent["authorization"] = f"Basic {b64encode(pair.encode()).decode()}"
    waits = WAITS_FOR_A_WIKI if is_patient else _WAITS
    longest = _LONGEST_WAIT_FOR_A_WIKI if is_patient else _LONGEST_WAIT
    try:
        for wait in (*waits, None):
            with pool.request(
                method, url, body=body, headers=sent, preload_content=False
            ) as response:
                if response.status in accepted:
                    response.auto_close = False  # type: ignore[attr-defined]
                    yield response
                    return
            if wait is None or response.status not in _PASSING_FAULTS:
                answer = f"the server answered {response.status} {response.reason}"
                raise AccessError(name, f"{answer}. Check the address, or try again later")
            time.sleep(min(wait_asked_for(response) or wait, longest))
    except HTTPError as error:
        raise ConnectionFailedError(
            name,
            f"the connection failed ({scrubbed(getattr(error, 'reason', error))}). "
            "Check the address and the network, and run the command again",
        ) from None  # urllib3's error quotes the signature


def wait_asked_for(response: BaseHTTPResponse) -> float | None:
    """The seconds of a Retry-After header, which may also be a date."""
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    with suppress(InvalidHeader):
        return Retry().get_retry_after(response)
    return None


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
        other=0,
        redirect=10,
        allowed_methods=None,  # even our POSTs only read
        backoff_factor=0.5,
        respect_retry_after_header=False,
    )
    headers = urllib3.make_headers(user_agent=f"glossator/{version('glossator')}")
    settings: dict[str, Any] = {"headers": headers, "retries": retries, "timeout": _TIMEOUT_SECONDS}
    return urllib3.ProxyManager(proxy, **settings) if proxy else urllib3.PoolManager(**settings)
