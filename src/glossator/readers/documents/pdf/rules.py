"""The lines that are drawn across a table."""

from __future__ import annotations

from collections import defaultdict

from glossator.readers.documents.pdf.layout import Box, Region, Row, around

_ACROSS = 0.9  # of the table's width
_SAME_RULE = 1.5  # points


def joined_rules(rules: list[Box], top: float, bottom: float) -> list[Box]:
    """The rules between two heights. One is often drawn in pieces, a cell at a time."""
    joined: list[Box] = []
    for rule in sorted(rule for rule in rules if top < rule.middle < bottom):
        if joined and rule.left < joined[-1].right + _SAME_RULE:
            joined[-1] = around([joined[-1], rule])
        else:
            joined.append(rule)
    return joined


def rules_across(table: Region) -> list[float]:
    """The heights of those that cross the whole table, from the top."""
    box, pieces = table.box, defaultdict(list)
    for rule in table.rules:
        pieces[round(rule.middle)].append(rule)
    return [
        height
        for height, own in sorted(pieces.items())
        if sum(max(rule.shared_width(box), 0) for rule in joined_rules(own, height - 1, height + 1))
        > _ACROSS * box.width
    ]


def is_ruled_between(heights: list[float], above: Row, below: Row) -> bool:
    top = max(cell.lines[-1].box.middle for cell in above)
    bottom = min(cell.lines[0].box.middle for cell in below)
    return any(top < height < bottom for height in heights)
