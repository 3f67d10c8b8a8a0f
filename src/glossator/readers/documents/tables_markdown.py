"""Pipe tables. markdown-it's own rule stops once it has padded short rows with 65,536 cells."""

from __future__ import annotations

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine, table


def table_plugin(renderer: MarkdownIt) -> None:
    renderer.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    renderer.enable("table")


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Short rows are left short, since the grid pads them. An empty header makes no row."""
    if not table(state, start, end, True):
        return False
    if silent:
        return True
    names = _cells(state, start)
    outer, state.parentType = state.parentType, "table"
    state.push("table_open", "table", 1)
    state.push("thead_open", "thead", 1)
    if any(names):
        _push_row(state, names, "th")
    state.push("thead_close", "thead", -1)
    line = start + 2
    while line < end and _is_row(state, line, end):
        _push_row(state, _cells(state, line)[: len(names)] or [""], "td")
        line += 1
    state.push("table_close", "table", -1)
    state.parentType, state.line = outer, line
    return True


def _is_row(state: StateBlock, line: int, end: int) -> bool:
    if state.sCount[line] < state.blkIndent or state.isEmpty(line) or state.is_code_block(line):
        return False
    return not any(
        rule(state, line, end, True) for rule in state.md.block.ruler.getRules("blockquote")
    )


def _cells(state: StateBlock, line: int) -> list[str]:
    cells = escapedSplit(getLine(state, line).strip())
    return [cell.strip() for cell in cells[cells[0] == "" : len(cells) - (cells[-1] == "")]]


def _push_row(state: StateBlock, cells: list[str], tag: str) -> None:
    state.push("tr_open", "tr", 1)
    for cell in cells:
        state.push(f"{tag}_open", tag, 1)
        content = state.push("inline", "", 0)
        content.content, content.children = cell, []
        state.push(f"{tag}_close", tag, -1)
    state.push("tr_close", "tr", -1)
