"""The language and direction of a document's text, which the report sets apart from its own."""

from __future__ import annotations

import re
from dataclasses import dataclass
from unicodedata import bidirectional

from glossator.document import Document
from glossator.render.report.html import Content, Markup, element
from glossator.text.languages import evident_language
from glossator.text.tokens import tokenize

_SAMPLE = 4000  # characters that settle a language or a direction
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Writing:
    language: str = ""  # to HTML, the empty tag means "unknown"
    direction: str = "ltr"

    @classmethod
    def of(cls, document: Document) -> Writing:
        """As the document declares them, or else as its text suggests."""
        sample = document.text[:_SAMPLE]
        language = (document.language or "").strip().replace("_", "-")
        if not _LANGUAGE_TAG.fullmatch(language):
            guess = evident_language(tokenize(sample))
            language = guess.code if guess else ""
        return cls(language, document.direction or cls().direction_of(sample))

    def direction_of(self, text: str) -> str:
        """The document's, unless the letters are against it. The first word decides nothing."""
        if self.direction == "ltr" and text.isascii():
            return "ltr"
        classes = list(map(bidirectional, text[:_SAMPLE]))
        leftward, rightward = classes.count("R") + classes.count("AL"), classes.count("L")
        if self.direction == "rtl":
            return "ltr" if rightward and not leftward else "rtl"
        return "rtl" if leftward > rightward else "ltr"

    def element(
        self, name: str, text: str, content: Content = None, **attributes: str | float | None
    ) -> Markup:
        """An element that quotes `text`, or holds `content` made from it."""
        direction = self.direction_of(text)
        return element(name, content or text, lang=self.language, dir=direction, **attributes)
