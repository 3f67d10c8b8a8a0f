"""The commonest words of every language that wordfreq lists, by which a text's language is told.

Stop words alone confuse related languages, whose word list would then "correct" every other word.
"""

from __future__ import annotations

import gzip
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgpack

_COMMON_BINS = 400  # a list's bin i holds the words of frequency 10 ** (-i / 100)
_LEAST_FIT = 35  # bins a word; prose in the right language has about 100


def likeliest_language(words: Sequence[str]) -> str | None:
    """The code of the language in which these lower-case words are commonest, or None in doubt."""
    counts = Counter(words)
    fits = {
        code: sum(commonness[word] * counts[word] for word in counts.keys() & commonness.keys())
        for code, commonness in _lists().items()
    }
    best = max(fits, key=fits.__getitem__)
    if fits[best] <= _LEAST_FIT * (len(words) + 8):
        return None
    return best if fits[best] > 1.5 * fits["en"] else "en"


@cache
def _lists() -> dict[str, dict[str, int]]:
    """By language, how many bins each word lies above the common level."""
    # Importing wordfreq and reading its lists whole would take ten times as long.
    package = find_spec("wordfreq")
    assert package and package.origin
    paths = sorted(Path(package.origin).with_name("data").glob("small_*.msgpack.gz"))
    return {path.name.removeprefix("small_").partition(".")[0]: _opening(path) for path in paths}


def _opening(path: Path) -> dict[str, int]:
    with gzip.open(path) as file:
        bins = msgpack.Unpacker(file, read_size=2**14)
        bins.read_array_header()
        bins.skip()  # the format's own header
        return {word: level for level in range(_COMMON_BINS, 0, -1) for word in bins.unpack()}
