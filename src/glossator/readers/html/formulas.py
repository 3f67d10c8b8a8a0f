"""MathML on one line, as in "1/6" and "x^(n+1)", and each typeset formula once."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from glossator.readers.html.tree import squeeze, text_after, text_before

FORMULA_TAGS = frozenset({"math", "mml:math", "script"})

# These hold a drawing of the formula beside its MathML.
_TYPESET = ".katex, .mwe-math-element, mjx-container, .MathJax, .MathJax_CHTML, .MathJax_SVG"
_SILENT = frozenset({"annotation", "annotation-xml", "mphantom", "mprescripts", "none"})
_SCRIPTS = {
    "msup": "^",
    "msub": "_",
    "msubsup": "_^",
    "mover": "^",
    "munder": "_",
    "munderover": "_^",
    "mfrac": "/",
}
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "mlabeledtr": ", ", "mmultiscripts": " "}
_ATOM = re.compile(r"[-−]?(?:[\d.]+|[^\W\d]+)|.|\([^()]*\)")
_UNSEEN_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))  # such as "invisible times"
_ACCENTS = {"¯": "\u0304", "‾": "\u0304", "^": "\u0302", "~": "\u0303", "˙": "\u0307"}
_MOST_DEPTH = 100


def write_formula(element: Element) -> bool:
    """Put a formula's text in its place, in a <math>. False for a script that is no formula."""
    if element.tag != "script":
        text = _linear(element, _MOST_DEPTH) or element.attr("alttext") or ""
    elif (element.attr("type") or "").startswith("math/tex"):
        drawn = element.previous_sibling
        if isinstance(drawn, Element) and drawn.matches("math, :has(math)"):
            return False
        if isinstance(drawn, Element) and drawn.matches(f"{_TYPESET}, .MathJax_Display"):
            drawn.extract()
        text = element.text
    else:
        return False
    whole = element.closest(_TYPESET) or element
    if whole.parent is not None:
        text = _beside(text_before(whole)[-1:], text) + text + _beside(text, text_after(whole))
        whole.replace_with(Element("math", children=[Text(text)]))
    return True


def _linear(element: Element, depth: int) -> str:
    tag = element.tag.removeprefix("mml:")
    if tag in _SILENT:
        return ""
    children = [child for child in element.children if isinstance(child, Element)]
    if not children or not depth:
        return " " if tag == "mspace" else squeeze(element.text.translate(_UNSEEN_OPERATORS))
    parts = [_linear(child, depth - 1) for child in children]
    if tag == "mover" and parts[-1] in _ACCENTS:
        return parts[0] + _ACCENTS[parts[-1]]
    if tag == "mfrac" and element.attr("linethickness") in ("0", "0pt", "0px", "0em"):
        return " choose ".join(parts)
    if signs := _SCRIPTS.get(tag):
        scripts = zip(signs, parts[1:], strict=False)
        return _grouped(parts[0]) + "".join(sign + _grouped(part) for sign, part in scripts if part)
    if tag == "mroot":
        return f"{_grouped(parts[0])}^(1/{_grouped(parts[-1])})"
    if tag == "mfenced":
        return f"{element.attr('open') or '('}{', '.join(parts)}{element.attr('close') or ')'}"
    if tag in _SEPARATORS:
        return _SEPARATORS[tag].join(filter(None, parts))
    row = _row(children, parts)
    return f"√{_grouped(row)}" if tag == "msqrt" else row


def _row(children: list[Element], parts: list[str]) -> str:
    row: list[str] = []
    is_open = False  # after a fraction or script, a letter would seem to belong to it
    for child, part in zip(children, parts, strict=True):
        if part:
            space = " " if is_open and part[0].isalnum() else _beside(row[-1] if row else "", part)
            row.append(space + part)
            is_open = child.tag.removeprefix("mml:") in _SCRIPTS or child.tag.endswith("mtext")
    return "".join(row)


def _beside(left: str, right: str) -> str:
    return " " if left[-1:].isdecimal() and right[:1].isdecimal() else ""


def _grouped(text: str) -> str:
    return text if not text or _ATOM.fullmatch(text) else f"({text})"
