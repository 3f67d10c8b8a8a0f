"""From bytes to text, by the rules of a browser."""

from __future__ import annotations


def decode(content: bytes, content_type: str | None, is_markup: bool) -> str:
    """The text, with no byte-order mark. A byte that doesn't fit the encoding becomes U+FFFD."""
    from w3lib.encoding import html_to_unicode

    encoding = encoding_of(content, content_type, is_markup)
    return html_to_unicode(f"text/plain; charset={encoding}", content)[1]


def encoding_of(content: bytes, content_type: str | None, is_markup: bool) -> str:
    """The Python codec that `decode` reads with.

    Only markup declares its own encoding. Other text may merely quote a declaration.
    """
    from frostwork import encoding
    from w3lib.encoding import http_content_type_encoding

    mark = encoding.bom_encoding(content)
    label = (
        (mark and mark[0])
        or encoding.resolve_label(http_content_type_encoding(content_type) or "")
        or (is_markup and encoding.declared_encoding(content))
        or _guess(content)
    )
    return str(encoding.codec_name(label))


def _guess(content: bytes) -> str:
    from frostwork.encoding import autodetect_encoding

    guess = autodetect_encoding(content)
    return "UTF-8" if guess == "UTF-8" or _is_mostly_utf8(content) else guess


def _is_mostly_utf8(content: bytes) -> bool:
    """Detectors rule UTF-8 out at one stray byte, or else take Windows-1252's "£5" for UTF-8."""
    sound = content.decode(errors="ignore")
    faults = len(content.decode(errors="replace")) - len(sound)
    return 0 < faults <= len(sound) - len(sound.encode("ascii", "ignore"))
