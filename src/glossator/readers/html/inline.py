"""Type that changes what a line says: raised, lowered, struck, or meant for screen readers."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from glossator.readers.html.tree import (
    BLOCKS,
    holds_blocks,
    keep_apart,
    squeeze,
    text_after,
    text_before,
)

STRUCK_TAGS = frozenset({"del", "s", "strike"})
_ICON_FONTS = "[class*=material-icons], [class*=material-symbols], .google-symbols"
HINTS = f"""
    [class]:is(
        :is(span, i, div, p, b, em, small, label, a):is(
            [class*='-']:is({_ICON_FONTS}, .sr-only, .a-offscreen, .show-for-sr,
                .element-invisible, [class*=screen-reader]),
            [class*=visual]:is([class*=visually-hidden], .visuallyhidden, .visualhide)),
        button[class*=copy], img:is(.tex, .emoji))
"""

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_FIGURES = re.compile(r"[-−–+\d, ]+")
_PLAIN_POWER = re.compile(r"[-−–+]?(?:\d+(?:\.\d+)?|[^\W\d_]+)")
_ENDING = re.compile(r"st|nd|rd|th|er?|re|ère|ème|nde|os?|me|lle|TM|SM")
_SMALL_PRINT = re.compile(r"[^\W\d_]{4}|.{20}")
_PRICE = re.compile(r"[$€£] ?\d[\d,]*\.?\Z")
_SLASHES = ("/", "⁄", "∕")


def write_raised(element: Element) -> None:
    """Write a <sup> so that it can't fuse: "10^3", "m²", "1st", "$4.99" and "2 1/2"."""
    text = squeeze(element.text)
    if not text or not (text[0].isalnum() or text[0] in "-−–+") or holds_blocks(element):
        return  # brackets and signs such as † stand apart by themselves
    before, after = text_before(element)[-20:], text_after(element)
    follows_digit = before[-1:].isdecimal()
    is_ending = _ENDING.fullmatch(text) and before[-1:].isalnum()
    if is_ending and (len(text) > 1 or not element.matches("td :not(:lang(fr), :lang(es))")):
        return  # in a cell, one letter is more often a note's mark
    if text.isdecimal() and after.startswith(_SLASHES) and _is_numerator(element, after):
        written = " " * follows_digit + text
    elif len(text) == 2 and text.isdecimal() and _PRICE.search(before):
        written = "." * follows_digit + text
    elif _FIGURES.fullmatch(text) and not follows_digit:
        written = text.translate(_RAISED)
    elif _SMALL_PRINT.search(text) or (len(text) > 2 and not before[-1:].strip()):
        written = f" {text} "
    else:
        written = f"^{text}" if _PLAIN_POWER.fullmatch(text) else f"^({text})"
        written += " " * after[:1].isalnum()
    _rewrite(element, written)


def _is_numerator(element: Element, after: str) -> bool:
    """ "m²/s" is no fraction."""
    below = element.next_sibling and element.next_sibling.next_sibling
    is_lowered = isinstance(below, Element) and below.tag == "sub"
    return (is_lowered and len(after) == 1) or after[0] != "/"


def write_lowered(element: Element) -> None:
    """ "CH4" is clear as it is, but "101₂" and "log₂8" are not."""
    text = element.text
    is_after_digit = text[:1].isdecimal() and text_before(element)[-1:].isdecimal()
    if is_after_digit or (text[-1:].isdecimal() and text_after(element)[:1].isdecimal()):
        _rewrite(element, text.translate(_LOWERED))


def _rewrite(element: Element, text: str) -> None:
    """The spaces around the old text stay, and so does a link that holds all of it."""
    old, link = element.text, element.select_one("a")
    holder = link if link is not None and link.text == old else element
    holder.text = " " * old[:1].isspace() + text + " " * old[-1:].isspace()


def mark_struck(element: Element) -> None:
    """As Markdown does, with "~~" on both sides."""
    lines = [block for block in element.iter_elements(BLOCKS) if not holds_blocks(block)]
    for line in lines or [element]:
        text = line.text.strip()
        is_marked = text.startswith("~~") or (not lines and line.closest(":is(del, s, strike) > *"))
        if text and not is_marked:
            line.insert(0, Text(" " * text_before(line)[-1:].isalnum() + "~~"))
            line.append(Text("~~" + " " * bool(text_after(line)[:1].strip(" .,;:)"))))


def silence(hint: Element) -> None:
    """An icon's name or a hint becomes a picture's label, which only an empty cell takes."""
    if hint.parent is None:
        return
    if hint.tag == "img":  # a formula or an emoji, which is a part of the sentence
        hint.replace_with(Element("math", children=[Text(f" {hint.attr('alt') or ''} ")]))
        return
    is_inline = hint.tag not in BLOCKS or (hint.tag in ("div", "p") and hint.closest("td, th"))
    if is_inline and hint.select_one("table, h1, h2, h3, h4, h5, h6") is None:
        text = "" if hint.tag == "button" else squeeze(hint.text)
        keep_apart(hint)
        hint.replace_with(Element("img", {"class" if hint.matches(_ICON_FONTS) else "alt": text}))
