"""The stretches of plain text that are not prose, and are never changed."""

from __future__ import annotations

import re
from collections.abc import Iterator

# A sign of one. It protects everything up to the white space on either side.
_SIGNS = (
    r"://|www\.|@(?<=\w@)[\w-]+\.\w\w",  # addresses
    r"\.(?<=\w\w\.)(?:com|org|net|edu|gov|html?|php|pdf|txt|md|py|js|json|xml|csv|png|jpg|exe)\b",
    r"/(?:(?<!\S/)|(?<=[.~]/))[\w.-]+/\w|\\(?<=[A-Z]:\\)|/[\w.-]{2,}/[\w.-]{2,}/",  # paths
    r"\(\)|::\w|=(?<=\w\w=)[\w\"']{2}|_(?<=\w_)[^\W_]{2,}_\w|__\w|--(?<!\S--)[a-z]{2}",  # code
    r"&#?\w{2,8};|\\(?<!\S\\)[a-z]{2,}\{",  # entities and TeX
    r"[ÃÂÐÑ][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘-„†-•…‰‹›€™]|â€|Ã(?<![A-Z]Ã)\s",  # mojibake
)  # fmt: skip
_STRETCHES = (
    r"(```+|~~~+)(?<![^\n]...)[^\n]*\n(?s:.*?)(?:\n\1|\Z)",
    r"``?(?<![\w`]`)(?=\S)[^`\n]{1,120}(?<=\S)``?(?!\w)",
    r"</?[A-Za-z][\w:-]*(?:\s+[\w:-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+))*\s*/?>",
    r"\]\([^\s()]+\)|\{\{[^{}\n]{1,120}\}\}",
)
_SIGN, _STRETCH = re.compile("|".join(_SIGNS)), re.compile("|".join(_STRETCHES))
_REST, _REACH = re.compile(r"\S*"), 300


def protected_spans(text: str) -> Iterator[tuple[int, int]]:
    """Addresses, paths, code, markup and mojibake, in no order, and perhaps overlapping."""
    for stretch in _STRETCH.finditer(text):
        yield stretch.span()
    end = 0
    while sign := _SIGN.search(text, end):
        head = _REST.match(text[max(end, sign.start() - _REACH) : sign.start()][::-1])
        tail = _REST.match(text, sign.end())
        assert head and tail
        end = tail.end()
        yield sign.start() - head.end(), end
