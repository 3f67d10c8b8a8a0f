"""A record's digest. The standard leaves both the algorithm and the alphabet to the crawler."""

from __future__ import annotations

import base64
import hashlib


def matches_digest(block: bytes, stated: str) -> bool | None:
    """Whether the block has a digest such as "sha1:3I42…". None if we can't compute that kind."""
    label, _, value = stated.partition(":")
    label = label.strip().lower()
    names = {label.replace("-", ""), label.replace("-", "_")} & hashlib.algorithms_guaranteed
    if not names or label.startswith("shake"):  # whose length is not fixed
        return None
    digest = hashlib.new(names.pop(), block, usedforsecurity=False).digest()
    written = value.strip().rstrip("=").encode()
    return any(
        written.lower() == write(digest).rstrip(b"=").lower()
        for write in (
            base64.b32encode,
            base64.b16encode,
            base64.b64encode,
            base64.urlsafe_b64encode,
        )
    )
