"""The signs of equations and of Wingdings, which the converter would lose.

It gives an equation's bare characters, so that a sixth reads "16". The signs are therefore
written into the file as text, before it is converted.
"""

from __future__ import annotations

import re
from io import BytesIO
from zipfile import ZipFile

_TEXT_PARTS = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml|ppt/slides/[^/]+\.xml")
# Brackets that are shown only around several terms. These characters are never in a text.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_INNERMOST = re.compile(f"([_^]?){_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_ONE_TERM = re.compile(r"[\w.]+|\([^()]*\)")
# What follows each tag of Office's mathematical markup.
_AFTER = {
    "<m:f>": " ",
    "<m:num>": _OPEN,
    "</m:num>": f"{_CLOSE}/",
    "<m:den>": _OPEN,
    "</m:den>": f"{_CLOSE} ",
    "<m:sup>": f"^{_OPEN}",
    "</m:sup>": f"{_CLOSE} ",
    "<m:sub>": f"_{_OPEN}",
    "</m:sub>": f"{_CLOSE} ",
    "<m:deg>": f"^{_OPEN}",
    "</m:deg>": f"{_CLOSE} ",
    "<m:rad>": f"√{_OPEN}",
    "</m:rad>": f"{_CLOSE} ",
    "<m:d>": "(",
    "</m:d>": ")",
    "</m:e><m:e>": ", ",
    "</m:mr><m:mr>": "; ",
}
_TAG = re.compile("|".join(_AFTER))
_SYMBOL = re.compile(r'<w:sym w:font="Wingdings" w:char="[F0]0([0-9A-F]{2})"/>')
_WINGDINGS = {0xA8: "☐", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"}
_PRIVATE_USE = 0xF000  # where Office also keeps a symbol font's characters


def with_signs(content: bytes) -> bytes:
    """A copy of the zipped file if it has equations or symbols, and else the file itself."""
    with ZipFile(BytesIO(content)) as archive:
        parts = {
            name: _signed(part)
            for name in filter(_TEXT_PARTS.fullmatch, archive.namelist())
            if b"<m:oMath" in (part := archive.read(name)) or b"<w:sym " in part
        }
        if not parts:
            return content
        with ZipFile(copy := BytesIO(), "w") as written:
            for name in dict.fromkeys(archive.namelist()):
                written.writestr(name, parts.get(name) or archive.read(name))
    return copy.getvalue()


def _signed(part: bytes) -> bytes:
    def symbol(tag: re.Match[str]) -> str:
        sign = _WINGDINGS.get(int(tag[1], 16))
        return f"<w:t>{sign}</w:t>" if sign else tag[0]

    def run(tag: re.Match[str]) -> str:
        return f'{tag[0]}<m:r><m:t xml:space="preserve">{_AFTER[tag[0]]}</m:t></m:r>'

    return _TAG.sub(run, _SYMBOL.sub(symbol, part.decode())).encode()


def as_shown(text: str, font: str | None) -> str:
    """A run of the converted file."""
    if font == "Wingdings":
        return "".join(_WINGDINGS.get(ord(sign) % _PRIVATE_USE, sign) for sign in text)
    count = text.count(_OPEN)
    while count:
        text, count = _INNERMOST.subn(_bracketed, text)
    return text


def _bracketed(group: re.Match[str]) -> str:
    if not (terms := group[2].strip()):
        return ""
    return group[1] + (terms if _ONE_TERM.fullmatch(terms) else f"({terms})")
