"""Takes out of wikitext what isn't prose, in the order in which MediaWiki reads it.

Every pattern stops at the next opener of its kind or at a fixed depth of nesting, so markup that
is never closed costs linear time, and leaves the following paragraphs alone.
"""

from __future__ import annotations

import re
from functools import lru_cache
from html import unescape
from html.entities import html5

from glossator.readers.wiki.names import DISAMBIGUATION_TEMPLATES
from glossator.readers.wiki.templates import shown_words, shows_words

GAP = "\x7f"  # stands where something was taken out, so that a link's trail ends there
DISAMBIGUATION = "__DISAMBIG__"

_LITERAL_TAGS = "nowiki"
_HIDDEN_TAGS = (
    "ref|references|math|gallery|pre|source|syntaxhighlight|timeline|imagemap|chem|ce|score|hiero|"
    "graph|mapframe|maplink|includeonly|templatedata|templatestyles|inputbox|categorytree|indicator"
)
_COMMENT_OR_EXTENSION = re.compile(
    rf"""<(?:
        !-- (?: (?>(?:[^-<]++|-(?!->)|<(?!!--))*) -->
              | (?>(?:[^-\n]++|-(?!->)|\n(?!\n))*) (?:-->)? )  # nested or unclosed: one paragraph
            (?P<line_end>[ \t]*+\n)?
      | (?P<name>(?i:{_HIDDEN_TAGS}|{_LITERAL_TAGS})) (?:\s[^<>]*+|/)? >
        (?: (?<=/>)
          | (?P<content>(?>(?:[^<]++|<(?!/?(?i:(?P=name))(?:\s[^<>]*+)?(?<!/)>))*)) </[^<>]*+> )?
    )""",
    re.VERBOSE,
)
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}<>|'*=_!-:"}

_TEMPLATE_DEPTH, _TEMPLATE_PASSES = 8, 5
_PARAMETER = re.compile(r"\{\{\{[^{}]*+\}\}\}")
_SIGNS = {"!": "&#124;", "=": "=", "'": "&#39;", "'s": "&#39;s", "nbsp": "\xa0", "ndash": "–"}
_SIGNS |= {"mdash": "—", "snd": " – ", "spaced ndash": " – "}

_TABLE_EDGE = re.compile(r"\n[\x7f: \t]*+(?:(\{\|)|\|\})")
_HTML_TABLE_EDGE = re.compile(r"<(?:(table)|/table)(?:\s[^<>]*+)?>", re.IGNORECASE)
_BLOCK_TAGS = "blockquote|center|d[dlt]|div|h[1-6r]|li|[ou]l|p|poem|t[dhr]|caption"
_INLINE_TAGS = (
    "abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|noinclude|onlyinclude|q|"
    "r[bpt]|rtc|ruby|s|samp|section|small|span|strike|strong|su[bp]|time|translate|tt|u|var|wbr"
)
_TAG = re.compile(
    rf"</?(?:(br)|({_BLOCK_TAGS})|{_INLINE_TAGS}|{_HIDDEN_TAGS}|{_LITERAL_TAGS})"
    r"(?:[\s/][^<>]*+)?>",
    re.IGNORECASE,
)
_SWITCH = re.compile(r"__(?:[A-ZÀ-ÞА-Я]{2,30}+_){1,4}_")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")

_OWN_LINE = re.compile(r"\n(?:[*#:;]++(.*)|(=.*=)[ \t\x7f]*+$|----+|[|!].*)", re.MULTILINE)
_HATNOTES_AND_HEADINGS = re.compile(r"(?>(?:[\s\x7f]++|:++ ?''.*+|==[^\[\n]*+$)*)", re.MULTILINE)


def _template_pattern() -> re.Pattern[str]:
    plain = r"[^{}]++|\{(?!\{)|\}(?!\})"
    body = f"(?>(?:{plain})*)"
    for _ in range(_TEMPLATE_DEPTH - 1):
        body = rf"(?>(?:{plain}|\{{\{{{body}\}}\}})*)"
    return re.compile(rf"\{{\{{([^{{}}|\[]*+)(?!\[)\|?({body})\}}\}}")


_TEMPLATE = _template_pattern()


def without_templates(wikitext: str) -> str:
    """The page with no comments, references, formulas or templates, and with nowiki escaped."""
    text = _COMMENT_OR_EXTENSION.sub(_replace_extension, wikitext)
    if "{{{" in text:
        text = _PARAMETER.sub(GAP, text)
    for _ in range(_TEMPLATE_PASSES):  # a pass takes the innermost levels of a deeper nest
        text, replaced = _TEMPLATE.subn(_replace_template, text)
        if not replaced or "{{" not in text:
            break
    return text


def without_tables(text: str) -> str:
    if "{|" in text:
        text = _cut_nested(text, _TABLE_EDGE)
    return _cut_nested(text, _HTML_TABLE_EDGE)


def as_paragraphs(text: str) -> str:
    """Headings and list items become paragraphs; HTML tags and notes above the lead go."""
    text = _SWITCH.sub("", text)
    opening = _HATNOTES_AND_HEADINGS.match(text)
    text = _OWN_LINE.sub(_replace_line, "\n" + text[opening.end() if opening else 0 :])
    return _TAG.sub(_replace_tag, text)


def decode_entities(text: str) -> str:
    """Unlike in HTML, an entity needs its semicolon: "&copy=1" stays as it is."""
    return _ENTITY.sub(lambda match: _decode_entity(match[0]), text)


@lru_cache(maxsize=4096)
def _decode_entity(entity: str) -> str:
    return unescape(entity) if entity[1] == "#" else html5.get(entity[1:], entity)


def _replace_extension(match: re.Match[str]) -> str:
    line_end, name, content = match.groups()
    if name is None:  # a comment alone on its line takes the line with it
        is_alone = match.string[match.start() - 1] == "\n"
        return line_end if line_end and not is_alone else ""
    if content and name.lower() == _LITERAL_TAGS:
        return GAP + content.translate(_ESCAPES) + GAP
    return GAP


def _replace_template(match: re.Match[str]) -> str:
    """Nothing, except for the few templates that stand for words of the sentence."""
    name = match[1].replace("_", " ").strip().lower().removeprefix("template:")
    if shows_words(name):
        arguments = _TEMPLATE.sub(_replace_template, match[2]).replace(GAP, "")
        return GAP + shown_words(name, arguments) + GAP
    if name in DISAMBIGUATION_TEMPLATES or name.endswith(" disambiguation"):
        return DISAMBIGUATION
    return _SIGNS.get(name, GAP)


def _cut_nested(text: str, edges: re.Pattern[str]) -> str:
    """Cut from each opener (the pattern's group) to its closer, or else to its paragraph's end."""
    opened: list[re.Match[str]] = []
    cuts: list[tuple[int, int]] = []
    for edge in edges.finditer(text):
        if edge[1]:
            opened.append(edge)
        elif opened:
            cuts.append((opened.pop().start(), edge.end()))
    end = 0
    for edge in opened:
        if edge.start() >= end:
            found = text.find("\n\n", edge.end())
            end = len(text) if found < 0 else found
            cuts.append((edge.start(), end))
    kept, position = [], 0
    for start, end in sorted(cuts):
        if start >= position:
            kept.append(text[position:start])
        position = max(position, end)
    return "\n\n".join([*kept, text[position:]])


def _replace_line(match: re.Match[str]) -> str:
    """What starts with "|" or "!" is a row of a table that a template opened."""
    return f"\n\n{match[1] or (match[2] or '').strip('=')}\n\n"


def _replace_tag(match: re.Match[str]) -> str:
    return " " if match[1] else "\n\n" if match[2] else GAP
