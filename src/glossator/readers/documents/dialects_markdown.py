"""What documentation sites add to Markdown: MkDocs's indented blocks, ":::" fences and MDX."""

from __future__ import annotations

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

_ENDS_OTHERS = ["paragraph", "reference", "blockquote", "list"]
_BOX = re.compile(
    r'(?:===[!+]{0,2} +(?=")|(?:!!!|\?\?\?\+?) *(\w[\w-]*)(?: [\w-]+)* *)(?:"(.*)")? *'
)
_FENCE = re.compile(r"(?::{3,}|/{3,}(?= |\Z)) *(?:\{[^{}]*\}|[\w-]+(?=[ \[{]|\Z))?[ |]*(.*)")
_BOX_INDENT = 4
_MODULE = re.compile(r"""import (?:[\w{*]|["'])|export (?:const|default|function|let|var|\{|\*)""")
_EXPRESSION = r"\{(?>(?:[^{}]|\{(?>(?:[^{}]|\{[^{}]{0,999}+\}){0,999})\}){0,999})\}"
_PROPERTIES = rf"""(?:[^<>{{}}"']|"[^"]{{0,500}}+"|'[^']{{0,500}}+'|{_EXPRESSION}){{0,2000}}+"""
_COMPONENT = re.compile(rf"<(/?)([A-Z][\w.]*|(?=>))({_PROPERTIES})>|\{{/\*[^*]{{0,2000}}+\*/\}}")
_LONE_TAG = re.compile(rf"</?(?:div|details|section)\b{_PROPERTIES}>")
_LABEL = re.compile(r"""\b(?:label|title)=["']([^"']+)""")
_PANELS = frozenset({"Tab", "TabItem", "Accordion", "AccordionItem", "Details", "Tabs.Tab"})


def mkdocs_plugin(renderer: MarkdownIt) -> None:
    renderer.block.ruler.before("table", "box", _box, {"alt": _ENDS_OTHERS})
    renderer.block.ruler.before("table", "box_fence", _fence, {"alt": _ENDS_OTHERS})


def mdx_plugin(renderer: MarkdownIt) -> None:
    """Components show what they hold, and imports nothing. An indent makes no code."""
    renderer.disable("code")
    renderer.block.ruler.before("table", "module", _module)
    renderer.block.ruler.before("table", "component", _component_line, {"alt": _ENDS_OTHERS})
    renderer.inline.ruler.before("autolink", "component", _component)


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _push_markup(state: StateBlock, markup: str, nesting: int = 0) -> None:
    state.push("html_block", "", 0).content = markup
    state.level += nesting


def _panel(title: str) -> str:
    return f"<details open><summary>{escape(title)}</summary>"


def _box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A tab, a note or a folded part, whose indented lines are not code."""
    opening = _BOX.fullmatch(_line(state, start))
    if not opening or state.is_code_block(start):
        return False
    if silent:
        return True
    indent, last = state.sCount[start] + _BOX_INDENT, start + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] >= indent):
        last += 1
    _push_markup(state, _panel(opening[2] or "") if opening[2] else "<details open>", 1)
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, last
    state.md.block.tokenize(state, start + 1, last)
    state.blkIndent, state.lineMax = outer
    _push_markup(state, "</details>", -1)
    state.line = last
    return True


def _fence(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    """The line that opens or closes a box, as in ":::tip Title". Only its title shows."""
    fence = _FENCE.fullmatch(_line(state, start))
    if not fence or state.is_code_block(start):
        return False
    if not silent:
        _push_markup(state, f"<div>{escape(fence[1].strip('[]: '))}</div>")
        state.line = start + 1
    return True


def _module(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    if state.level or not _MODULE.match(_line(state, start)):
        return False
    state.line = next((line for line in range(start, end) if state.isEmpty(line)), end)
    return True


def _component_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A tag with nothing else on its lines. What follows it is still Markdown."""
    at = state.bMarks[start] + state.tShift[start]
    tag = _COMPONENT.match(state.src, at) or _LONE_TAG.match(state.src, at)
    last = start + tag[0].count("\n") if tag else end
    if not tag or last >= end or state.src[tag.end() : state.eMarks[last]].strip():
        return False
    if not silent:
        _push_markup(state, tag[0] if tag.re is _LONE_TAG else _markup_of(tag))
        state.line = last + 1
    return True


def _markup_of(component: re.Match[str]) -> str:
    is_end, name, properties = component.groups()
    if name not in _PANELS or properties.endswith("/"):
        return "<hr>"
    label = _LABEL.search(properties)
    return "</details>" if is_end else _panel(label[1] if label else "")


def _component(state: StateInline, _silent: bool) -> bool:
    tag = _COMPONENT.match(state.src, state.pos, state.posMax)
    if tag:
        state.pos = tag.end()
    return tag is not None
