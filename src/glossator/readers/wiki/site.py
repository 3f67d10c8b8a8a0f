"""One wiki's rules for titles: which links name an article, and how that name is spelled."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import quote, unquote

from glossator.readers.wiki import names
from glossator.readers.wiki.markup import decode_entities

FILE, CATEGORY = 6, 14  # MediaWiki's numbers for these namespaces

_UNUSUAL = re.compile(r"[^ !\"$'-.0-;=?-Z^a-z]")
_SPACES = re.compile("[ _\xa0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ILLEGAL = re.compile(r"[\x00-\x1f\x7f<>\[\]{}|\ufffd]|~~~|^ *\.\.?/")
_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|webp|webm|og[gva]|wav|mp3|pdf|djvu)$")
_LONGEST_TITLE = 255


class Target(Enum):
    ARTICLE = auto()
    ELSEWHERE = auto()  # shown in the prose, but no article of this wiki
    HIDDEN = auto()  # an embedded file, a category tag or a language link


@dataclass(frozen=True)
class Site:
    """The defaults suit a page that doesn't say which wiki it is from."""

    language: str | None = None
    article_url: str | None = None  # with "$1" for the title
    capitalises: bool = True
    files: frozenset[str] = names.FILE_NAMESPACES
    categories: frozenset[str] = names.USUAL_CATEGORY_NAMESPACES
    others: frozenset[str] = names.USUAL_OTHER_NAMESPACES

    @classmethod
    def with_namespaces(
        cls,
        namespaces: Iterable[tuple[int, str]],
        language: str | None,
        article_url: str | None,
        capitalises: bool,
    ) -> Site:
        """A wiki whose namespaces are known, each as its number and a name."""
        known = [(number, name.lower()) for number, name in namespaces if name]
        return cls(
            language,
            article_url,
            capitalises,
            files=names.FILE_NAMESPACES | {name for number, name in known if number == FILE},
            # A wiki also answers to the name in its fallback language, which dumps don't list.
            categories=(frozenset() if language == "en" else cls.categories)
            | {name for number, name in known if number == CATEGORY},
            others=frozenset(name for _, name in known),
        )

    def url(self, title: str) -> str | None:
        path = quote(title.replace(" ", "_"), safe=";@$!*(),/~:")
        return self.article_url and self.article_url.replace("$1", path)

    def title(self, target: str) -> str:
        """The page that a link's target names, or "" if it names none."""
        target = _clean(target)
        if not target or len(target) > _LONGEST_TITLE:
            return ""
        first = target[0].title()
        return first + target[1:] if self.capitalises and len(first) == 1 else target

    def classify(self, target: str) -> Target:
        """What a link to `target` is, going by the part before its colon."""
        target = _clean(target).lower()
        hidden = Target.ELSEWHERE if target.startswith(":") else Target.HIDDEN
        prefix, colon, rest = target.removeprefix(":").partition(":")
        prefix = prefix.strip()
        if not colon:
            return Target.ARTICLE
        if prefix in self.files or prefix in self.categories or prefix in names.CATEGORY_NAMESPACES:
            return hidden
        if prefix in self.others or prefix in names.OTHER_NAMESPACES:
            return Target.ELSEWHERE
        if prefix in names.INTERWIKI_PREFIXES or not prefix or rest.startswith("//"):
            return Target.ELSEWHERE
        # Dumps don't list a namespace's other names, such as "Bild" beside "Datei".
        if prefix in names.LANGUAGE_PREFIXES or _MEDIA_FILE.search(target):
            return hidden
        return Target.ARTICLE


def _clean(target: str) -> str:
    if not (_UNUSUAL.search(target) or "  " in target):
        return target.strip()
    if "%" in target or "&" in target:
        target = decode_entities(unquote(target))
    target = target.partition("#")[0]
    if _ILLEGAL.search(target):
        return ""
    return unicodedata.normalize("NFC", _SPACES.sub(" ", _DIRECTION_MARKS.sub("", target))).strip()
