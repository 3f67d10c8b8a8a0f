"""Words as the index holds them: hashed into keys."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
BLANK = 0  # the key of "", which stands for a stop word or for no word at all


def keys_of(strings: Sequence[str]) -> Keys:
    """The CRC-32 of each string. Workers agree on keys without sharing a vocabulary."""
    encoded = map(str.encode, strings, repeat("utf-8"), repeat("replace"))
    return np.fromiter(map(zlib.crc32, encoded), np.uint32, len(strings))
