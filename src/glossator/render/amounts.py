"""Which cells and columns hold amounts, and so align right."""

from __future__ import annotations

import re
from collections.abc import Sequence

LONGEST_AMOUNT = 30  # characters

# Signs or a currency, digits and punctuation, and perhaps a note's mark or a short unit.
_AMOUNT = re.compile(r"(?:[A-Z]{1,2}\$)?\W*+\d[\d\W]*+(?:[^\W\d]{1,2}[\d\W]*+)?")
_NIL = re.compile(r"[-−–—―$€£¥₹%.…*\s]*|n/?[am]|n\.[ads]\.|nil", re.IGNORECASE)


def is_amount(cell: str) -> bool:
    return len(cell) <= LONGEST_AMOUNT and bool(_AMOUNT.fullmatch(cell) or _NIL.fullmatch(cell))


def holds_amounts(cells: Sequence[str]) -> bool:
    """Dashes and blanks stand among amounts, and don't count against them."""
    filled = [cell for cell in cells if not _NIL.fullmatch(cell)]
    if not filled:
        return any(cells)
    return 2 * sum(map(is_amount, filled)) >= len(filled)
