"""A table's passages, each quoted once, in the part with the rows that it discusses."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from math import log

from glossator.explain.tables.gloss import RankedPassage
from glossator.render.chunks import markdown
from glossator.render.chunks.budget import Budget, shortened
from glossator.render.chunks.layout import Part
from glossator.render.chunks.rows import Rows
from glossator.text.languages import STOP, language_of
from glossator.text.sentences import sentence_spans
from glossator.text.tokens import tokenize, tokenize_all

_SHARE = 0.3  # the most of a chunk that the rows leave free for passages
_NEARLY_AS_APT = 0.5  # of the best part's match, for another part to do as well
_MOST_SENTENCES = 12  # tried for an excerpt


class Quotes:
    """`passages` come best first, and have their pick of the room in that order."""

    def __init__(self, passages: Sequence[RankedPassage], rows: Rows, budget: Budget) -> None:
        passages = list({passage.text: passage for passage in passages}.values())
        self._passages, self._rows, self._budget = passages, rows, budget
        self._quotes = [markdown.quote(passage.text) for passage in passages]
        self._sizes = [budget.count(f"\n\n{quote}") for quote in self._quotes]
        self._most = int(_SHARE * budget.tokens)
        self.wanted = min(sum(self._sizes), self._most)

    def reserve(self, rows: Sequence[int]) -> int:
        """The tokens to leave free beside these rows."""
        sizes = zip(self._anchors, self._sizes, strict=True) if self._passages else ()
        return min(sum(size for anchor, size in sizes if anchor in rows), self._most)

    def added_to(self, parts: Sequence[Part]) -> list[str]:
        texts = [part.text for part in parts]
        matcher = self._matcher if self._passages and len(parts) > 1 else None
        owners = {row: n for n, part in reversed(list(enumerate(parts))) for row in part.rows}
        for number, quote in enumerate(self._quotes):
            apt = matcher.apt_parts(self._passages[number].text, owners) if matcher else []
            places = apt or range(len(parts))
            home = next((place for place in places if self._fits(texts[place], quote)), None)
            if home is not None:
                texts[home] = markdown.blocks(texts[home], quote)
                continue
            sentences = _best_sentences(self._passages[number], needs_terms=number > 0)
            excerpts: dict[int, dict[int, str]] = defaultdict(dict)
            for order, sentence in sentences:
                own = matcher.apt_parts(sentence, owners) if matcher else []
                for place in own or places[:1]:
                    longer = excerpts[place] | {order: sentence}
                    if self._fits(texts[place], markdown.quote(_elided(longer))):
                        excerpts[place] = longer
                        break
            if not number and sentences and not any(excerpts.values()):
                excerpts[places[0]] = {0: self._opening(sentences[0][1], texts[places[0]])}
            for place, excerpt in excerpts.items():
                texts[place] = markdown.blocks(texts[place], markdown.quote(_elided(excerpt)))
        return texts

    def _opening(self, sentence: str, part: str) -> str:
        return shortened(sentence, lambda text: self._fits(part, markdown.quote(text)))

    def _fits(self, part: str, quote: str) -> bool:
        return self._budget.fits(markdown.blocks(part, quote))

    @cached_property
    def _matcher(self) -> _Matcher:
        return _Matcher(self._rows, "\n".join(passage.text for passage in self._passages))

    @cached_property
    def _anchors(self) -> list[int]:
        """The row that each passage discusses most; the first, if it is about the whole table."""
        each_alone = {row: row for row in self._rows.shown(self._rows.data)}
        apt = (self._matcher.apt_parts(passage.text, each_alone) for passage in self._passages)
        return [rows[0] if rows else min(each_alone, default=0) for rows in apt]


class _Matcher:
    """Which rows a text discusses, by shared words and numbers. Those of few rows count most."""

    def __init__(self, rows: Rows, prose: str) -> None:
        self._language = language_of(tokenize(prose))
        numbers = rows.shown(rows.data)
        tokens, _, bounds = tokenize_all([rows.text([row]) for row in numbers])
        terms = self._language.terms(tokens)
        ids = terms.ids.tolist()
        self._rows_with: dict[str, list[int]] = defaultdict(list)
        for row, (start, end) in zip(numbers, pairwise(bounds.tolist()), strict=True):
            for term in set(ids[start:end]) - {STOP}:
                self._rows_with[terms.terms[term]].append(row)
        self._count = len(numbers)
        self._common = set(self._terms(" ".join([rows.table.caption or "", *rows.names])))

    def apt_parts(self, text: str, owners: dict[int, int]) -> list[int]:
        """The parts that the text is about, best first. `owners` has the part of each row."""
        scores: Counter[int] = Counter()
        for term in self._terms(text):
            if (rows := self._rows_with.get(term)) and term not in self._common:
                weight = round(1000 * log(self._count / len(rows)))
                scores.update(dict.fromkeys({owners[row] for row in rows}, weight))
        least = _NEARLY_AS_APT * max(scores.values(), default=0)
        apt = (part for part, score in scores.items() if score and score >= least)
        return sorted(apt, key=lambda part: (-scores[part], part))

    def _terms(self, text: str) -> Iterable[str]:
        return dict.fromkeys(filter(None, self._language.stems(tokenize(text).words)))


def _best_sentences(passage: RankedPassage, needs_terms: bool) -> list[tuple[int, str]]:
    """The sentences with their places, those first that share most words with the table."""
    sentences = [passage.text[start:end] for start, end in sentence_spans(passage.text)]
    shared = [len(set(passage.terms).intersection(tokenize(text).words)) for text in sentences]
    kept = (pair for pair in enumerate(sentences) if shared[pair[0]] or not needs_terms)
    return sorted(kept, key=lambda pair: -shared[pair[0]])[:_MOST_SENTENCES]


def _elided(sentences: dict[int, str]) -> str:
    return " ".join(
        text if not place or place - 1 in sentences else f"… {text}"
        for place, text in sorted(sentences.items())
    )
