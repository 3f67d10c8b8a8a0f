"""A client for MediaWiki's Action API that keeps to its rules."""

from __future__ import annotations

import json
import time
from collections import deque
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from glossator.errors import InputError
from glossator.readers.io.addresses import without_secrets
from glossator.readers.io.web import WAITS_FOR_A_WIKI, request, wait_asked_for

_REQUESTS_A_MINUTE = 200
_MOST_LAG = 5  # seconds that the wiki's replicas may be behind before it turns us away
_TRIES = 12
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")  # codes' openings
_LONGEST_QUERY = 2000  # characters; a longer one is posted


class ActionApi:
    """A wiki's api.php, asked one request at a time."""

    def __init__(self, url: str, contact: str) -> None:
        self.url = without_secrets(url)
        self._secret_url = url
        self._contact = contact
        self._fixed = {"action": "query", "format": "json", "formatversion": 2, "maxlag": _MOST_LAG}
        self._sent: deque[float] = deque(maxlen=_REQUESTS_A_MINUTE)

    def query(self, **parameters: object) -> Iterator[Any]:
        """Each part of the answer, continued for as long as it is read."""
        onward: dict[str, object] | None = {}
        while onward is not None:
            answer = self._ask(urlencode(self._fixed | parameters | onward))
            yield answer.get("query", {})
            onward = answer.get("continue")

    def _ask(self, query: str) -> Any:
        for _ in range(_TRIES):
            answer, wait = self._send(query)
            if "error" not in answer:
                return answer
            if not str(answer["error"].get("code")).startswith(_PASSING_ERRORS):
                break
            time.sleep(wait)
        raise InputError(self.url, f"the wiki refused the request: {answer['error'].get('info')}")

    def _send(self, query: str) -> tuple[Any, float]:
        """The answer, and the seconds to wait if it says that the wiki is busy."""
        if len(self._sent) == self._sent.maxlen:
            time.sleep(max(0, self._sent[0] + 60 - time.monotonic()))
        self._sent.append(time.monotonic())
        headers = {"Accept-Encoding": "gzip"}
        url, body = self._secret_url + ("&" if "?" in self._secret_url else "?") + query, None
        if len(query) > _LONGEST_QUERY:
            url, body = self._secret_url, query
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers["Promise-Non-Write-API-Action"] = "true"
        with request(
            url,
            "GET" if body is None else "POST",
            headers=headers,
            body=body,
            contact=self._contact,
            is_patient=True,
        ) as response:
            content, wait = response.read(), wait_asked_for(response)
        try:
            return dict(json.loads(content)), wait or WAITS_FOR_A_WIKI[0]
        except (TypeError, ValueError) as error:
            raise InputError(
                self.url, "is not a wiki's Action API, whose address ends in api.php"
            ) from error
