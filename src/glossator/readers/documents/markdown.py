"""Markdown: CommonMark with tables, footnotes, front matter, [[wiki links]], MkDocs and MDX."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from html import escape
from pathlib import PurePath

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.documents.dialects_markdown import mdx_plugin, mkdocs_plugin
from glossator.readers.documents.tables_markdown import table_plugin
from glossator.readers.html.links import note_title
from glossator.readers.html.page import parse_html
from glossator.readers.io.sources import Source

MOST_CHARACTERS = 20_000_000
MOST_DEPTH = 120  # a level of a list takes two

_FRONT_MATTER = re.compile(
    r"(?:---|\+{3})[ \t]*\n((?:\w[\w -]*[:=].*\n)(?:.*\n){0,200}?)(?:---|\.{3}|\+{3})[ \t]*$", re.M
)
# Named in passing, these would swallow the rest of the file. GitHub shows them as text too.
_RAW_TEXT_TAG = re.compile(
    r"</?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)[\s/>]", re.I
)
_WIKI_LINK = re.compile(
    r"\[\[([^\[\]|#\n]{1,200})(?:#[^\[\]|\n]{0,200})?(?:\|([^\[\]\n]{1,200}))?\]\]"
)


def parse(source: Source) -> Document:
    text = source.read_text().replace("\r\n", "\n").replace("\r", "\n")
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            source.name, f"past the limit of {MOST_CHARACTERS:,} characters; split the file"
        )
    front = _FRONT_MATTER.match(text)
    fields = front[1] if front else ""
    document = parse_html(_html(text[front.end() if front else 0 :], source.name), source.name)
    name = PurePath(source.name).name.rpartition(".")[0]
    title = next(iter(_field(fields, "title")), document.title or name or None)
    aliases = map(note_title, [name, name.lower(), *_field(fields, "aliases")])
    return replace(
        document,
        title=title,
        language=next(iter(_field(fields, "lang")), document.language),
        tables=tuple(replace(table, title=title) for table in document.tables),
        aliases=tuple(filter(None, dict.fromkeys([*document.aliases, *aliases]))),
    )


def _html(text: str, source: str) -> str:
    renderer = _renderer(is_mdx=".mdx" in PurePath(source.lower()).suffixes)
    notes: dict[str, object] = {}
    tokens = renderer.parse(text, notes)
    # At its limit the parser would drop the rest of the file without a word.
    if any(token.level >= MOST_DEPTH - 1 for token in tokens):
        raise InputError(
            source,
            f"lists or quotes nest past the limit of {MOST_DEPTH // 2 - 1} levels; flatten them",
        )
    return str(renderer.renderer.render(tokens, renderer.options, notes))


def _field(front_matter: str, key: str) -> list[str]:
    """The values of `key: value`, of `key: [a, b]`, or of `- a` lines below. TOML has "="."""
    match = re.search(rf"^{key} *[:=](.*)((?:\n *- .*)*)", front_matter, re.MULTILINE)
    if not match:
        return []
    value = match[1].strip()
    values = value[1:-1].split(",") if value.startswith("[") else [value]
    values += re.findall(r"\n *- (.*)", match[2])
    return [text for value in values if (text := value.strip().strip("\"'"))]


@cache
def _renderer(is_mdx: bool) -> MarkdownIt:
    renderer = MarkdownIt("commonmark", {"maxNesting": MOST_DEPTH}).enable("strikethrough")
    renderer.use(table_plugin).use(footnote_plugin).use(mkdocs_plugin)
    if is_mdx:
        renderer.use(mdx_plugin)
    renderer.inline.ruler.before("link", "wiki_link", _wiki_link)
    renderer.add_render_rule("html_inline", _inline_html)
    renderer.add_render_rule("heading_open", _heading)
    return renderer


def _inline_html(_: object, tokens: Sequence[Token], at: int, *_rest: object) -> str:
    markup = tokens[at].content
    return escape(markup) if _RAW_TEXT_TAG.match(markup) else markup


def _heading(_: object, tokens: Sequence[Token], at: int, *_rest: object) -> str:
    """With the id that GitHub gives it, by which a link reaches the table below."""
    name = re.sub(r"[^\w -]", "", tokens[at + 1].content.lower()).replace(" ", "-")
    return f'<{tokens[at].tag} id="{name}">'


def _wiki_link(state: StateInline, silent: bool) -> bool:
    match = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not match or state.src.startswith("(", match.end()):
        return False
    if not silent:
        name = match[1].rpartition("/")[2].removesuffix(".md")
        state.push("link_open", "a", 1).attrs = {"href": "", "data-note": name}
        state.push("text", "", 0).content = match[2] or match[1]
        state.push("link_close", "a", -1)
    state.pos = match.end()
    return True
