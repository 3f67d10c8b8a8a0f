"""Wikitext: an article's prose, with its links as MediaWiki renders them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate
from pathlib import PurePath

from glossator.document import Block, Document, Link
from glossator.readers.io.sources import Source
from glossator.readers.wiki import markup
from glossator.readers.wiki.markup import GAP
from glossator.readers.wiki.names import REDIRECT_WORDS
from glossator.readers.wiki.site import Site, Target

_EDGE = "\x02"  # stands at both ends of an anchor while the text around it is tidied
_PADDING = f" \xa0\n{GAP}"
_REDIRECT = re.compile(r"\s*+[#＃](\w++)\s*+:?\s*+\[\[:?([^\[\]|\n]++)(?:\|[^\[\]\n]*+)?\]\]")

_TARGET = r"[^\[\]{}|\n]"
_LABEL = r"[^\[\]\n]++|\n(?!\n)|\[[^\[\]\n]*+\](?=\]\]|[^\]])|\[(?!\[)|\](?!\])"
_CAPTION = rf"(?>(?:{_LABEL}|\n|\[\[(?>(?:{_LABEL}|\[\[(?>(?:{_LABEL})*)\]\])*)\]\])*)"
_PREFIXED_LINK = re.compile(rf"\[\[([^\[\]|:\n]*+:{_TARGET}*+)(?:\|({_CAPTION}))?\]\]")
_EXTERNAL_LINK = re.compile(
    r"\[(?:(?:https?:|ftps?:|irc:)?//|mailto:|news:)[^\s\[\]\x02]*+ *+([^\[\]\n]*+)\]"
)
_PIPE_TRICK = re.compile(r"(?::?[^:]*+:)?(.*?)(?: ?[(（][^()（）]*+[)）])?(?:(?:, |，).*)?")
_QUOTES = re.compile(r"''(?:'''|')?(?!')")
_ITALIC_POSSESSIVE = re.compile(r"''(?<!''')([^'\n]++)'''(?=s[ ,.])")
_EMPTIED_BRACKET = re.compile(r"\((?>(?:[ ,;]*+\x7f)+)[ ,;]*+")
_EMPTIED_ITEM = re.compile(r"; \x7f++(?=[;)])")
_BLANK_LINES = re.compile(r"\n(?>(?: *+\n)+)")
_HEADING = re.compile(r"\n(={1,6}+)(.*)=[ \x7f]*+$", re.MULTILINE)
_MARKED_UP = re.compile(r"[\[<&\x7f]|''|  ")
_LONGEST_SECTION = 100_000  # characters; keeps the search for headings linear
_SPACES = re.compile("   *")

# MediaWiki lists each language's trail letters; these are the scripts that those lists draw on.
_ACCENTED = "ß-öø-ɏɐ-ʯḀ-ỿ"
_OTHER_SCRIPTS = "ά-ώа-џґ-ԯա-ևא-תء-ٟٮ-ۓऀ-ॣॱ-෿ა-ჰ"
_PLAIN_TRAIL_LANGUAGES = ("en", "simple", "id", "ja", "ko", "ms", "th")
# These wikis offer several scripts, and write "-{zh-hans:A;zh-hant:B}-". We take the first.
_VARIANT_LANGUAGES = ("gan", "kk", "ku", "sh", "sr", "uz", "wuu", "yue", "zh")
_SCRIPT_VARIANTS = re.compile(
    r"-\{(?>(?:[HT-]\|[^{}]*+|[AR]\|)?)(?>(?: *+[a-z-]{2,8}:)?)([^{};]*+)[^{}]*+\}-"
)
# In Arabic, the letters before a link join its anchor too.
_LED_LINK = re.compile(rf"(?<![ء-ٟ])([ء-ٟ]++)\[\[({_TARGET}++)(?:\|((?>(?:{_LABEL})+)))?\]\]")


def parse(source: Source) -> Document:
    """A file that holds one page and is named after it."""
    name = PurePath(source.name).name
    title = Site().title(name[: name.lower().rfind(source.suffix)])
    return parse_page(source.name, Site(), title or None, source.read_text())


def parse_page(
    source: str, site: Site, title: str | None, wikitext: str, id: str | int | None = None
) -> Document:
    """One page of a wiki, as paragraphs parted by blank lines."""
    url = site.url(title) if title else None
    page = partial(Document, source, id=id, title=title, url=url, language=site.language)
    if (redirect := _REDIRECT.match(wikitext)) and redirect[1].lower() in REDIRECT_WORDS:
        return page("", redirect=site.title(redirect[2]) or None)
    text = markup.without_templates(_without_controls(wikitext))
    is_disambiguation = markup.DISAMBIGUATION in text or "(disambiguation)" in (title or "")
    if site.language in _VARIANT_LANGUAGES:
        text = _SCRIPT_VARIANTS.sub(r"\1", text)
    text = markup.without_tables("\n" + text)
    text = _PREFIXED_LINK.sub(partial(_replace_prefixed, site), text)
    headings = _HEADING.findall(text)
    text, titles = _mark_anchors(markup.as_paragraphs(text), site)
    pieces = _tidy(text).split(_EDGE)
    edges = list(accumulate(map(len, pieces)))
    links = [
        Link(start, end, target)
        for start, end, target in zip(edges[::2], edges[1::2], titles, strict=False)
        if target and target != title and start < end
    ]
    text = "".join(pieces)
    blocks = tuple(_sections(text, headings, site)) if headings else ()
    return page(text, links=tuple(links), is_disambiguation=is_disambiguation, blocks=blocks)


def _sections(text: str, headings: list[tuple[str, str]], site: Site) -> Iterator[Block]:
    """Each heading, found again in the finished text, and all between two as one block."""
    padded, start = f"\n\n{text}\n\n", 0
    for signs, name in headings:
        if _MARKED_UP.search(name):
            name = _tidy(_mark_anchors(markup.as_paragraphs(name), site)[0]).replace(_EDGE, "")
        name = name.strip("= ")
        if name and (at := padded.find(f"\n\n{name}\n\n", start, start + _LONGEST_SECTION)) >= 0:
            if at > start:
                yield Block(start, at - 2, "paragraph")
            yield Block(at, at + len(name), "heading", len(signs))
            start = at + len(name) + 2
    if start < len(text):
        yield Block(start, len(text), "paragraph")


def _without_controls(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\t", " ").replace(GAP, "").replace(_EDGE, "")


def _replace_prefixed(site: Site, match: re.Match[str]) -> str:
    target, label = match.groups()
    kind = site.classify(target)
    if kind is Target.HIDDEN:
        return GAP
    shown = target.strip().removeprefix(":")
    if label == "":
        label = _pipe_trick(target)
    if kind is Target.ELSEWHERE:
        return GAP + (label or shown)
    return f"[[{shown}|{label or shown}]]"


def _pipe_trick(target: str) -> str:
    """The label that saving gives "[[Mercury (planet)|]]": "Mercury"."""
    match = _PIPE_TRICK.fullmatch(target[:255])
    return match[1] if match else target


@cache
def _link_pattern(language: str | None) -> re.Pattern[str]:
    """Matches a link's target, its label and the letters after it that join the anchor."""
    code = (language or "").partition("-")[0]
    if code == "zh":
        trail = ""
    elif code in _PLAIN_TRAIL_LANGUAGES:
        trail = "[a-z]*+"
    else:
        trail = f"[a-z{_ACCENTED if code else ''}{_OTHER_SCRIPTS}]*+"
    return re.compile(rf"\[\[({_TARGET}++)(?:\|((?>(?:{_LABEL})*)))?\]\]({trail})")


def _mark_anchors(text: str, site: Site) -> tuple[str, list[str]]:
    """The text with each link replaced by its anchor between two `_EDGE`s, and their titles."""
    if site.language in ("ar", "ary", "arz"):
        text = _LED_LINK.sub(lambda link: f"[[{link[2]}|{link[1]}{link[3] or link[2]}]]", text)
    # A label that was only a template gives way to the title, rather than leave a hole.
    parts = _link_pattern(site.language).split(text.replace(f"|{GAP}]]", "|]]"))
    targets = parts[1::4]
    pieces = [""] * (2 * len(targets) + 1)
    pieces[::2] = parts[::4]
    pieces[1::2] = anchors = [
        (target if label is None else label or _pipe_trick(target)) + trail
        for target, label, trail in zip(targets, parts[2::4], parts[3::4], strict=True)
    ]
    for number, anchor in enumerate(anchors):
        if (name := anchor.strip(_PADDING)) != anchor:  # it is shown, but is no part of the name
            start = anchor.index(name)
            pieces[2 * number] += anchor[:start]
            pieces[2 * number + 1] = name
            pieces[2 * number + 2] = anchor[start + len(name) :] + pieces[2 * number + 2]
    titles = ["" if GAP in target else site.title(target) for target in targets]
    return _EDGE.join(pieces), titles


def _tidy(text: str) -> str:
    text = "".join(_EXTERNAL_LINK.split(text))
    if "'''s" in text:
        text = _ITALIC_POSSESSIVE.sub(r"\1&#39;", text)
    text = _QUOTES.sub("", text)
    # Templates for pronunciations leave "( ; born 1900)" or "()" behind.
    text = _EMPTIED_ITEM.sub("", text)
    text, emptied = _EMPTIED_BRACKET.subn("(", text)
    text = (text.replace(" ()", "") if emptied else text).replace(GAP, "")
    paragraphs = [block.replace("\n", " ").strip(" ") for block in _BLANK_LINES.split(text)]
    return markup.decode_entities(_SPACES.sub(" ", "\n\n".join(filter(None, paragraphs))))
