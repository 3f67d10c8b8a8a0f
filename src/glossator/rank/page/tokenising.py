"""The tokens of several pages at once: for one short page, each array step is mostly overhead."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from glossator.arrays import Array, Ids
from glossator.rank.page.keys import term_keys
from glossator.text.languages import Language, language_named, language_of
from glossator.text.tokens import Tokens, find_tokens, from_code_points

_LANGUAGE_SAMPLE, _FEWEST_SAMPLED = 200, 50  # tokens
_ENGLISH_SAMPLE = 5000  # characters
_THE_EVERY = 200  # characters; English prose has "the" about twice as often


class PageStrings(NamedTuple):
    prose: list[str]  # the passages, which tell the language if none is declared
    others: list[str]
    declared: str | None


class PageTokens(NamedTuple):
    language: Language
    text: str  # of all the pages, in lower case
    spans: Ids  # a row for each token: where it starts and ends in `text`
    keys: Array  # of each token's term
    bounds: Ids  # the token at which each of the page's strings begins, and their total


def tokenise_pages(pages: Sequence[PageStrings]) -> list[PageTokens]:
    strings = list(chain.from_iterable(part for page in pages for part in page[:2]))
    codes, starts, ends = find_tokens("\n".join(strings))
    text, spans = from_code_points(codes), np.column_stack([starts, ends])
    offsets = np.zeros(len(strings) + 1, np.intp)
    np.cumsum(np.fromiter(map(len, strings), np.intp, len(strings)) + 1, out=offsets[1:])
    bounds, keys = starts.searchsorted(offsets), np.empty(len(starts), np.uint64)
    firsts = accumulate((len(page.prose) + len(page.others) for page in pages), initial=0)

    found, runs = [], []
    for page, (first, end) in zip(pages, pairwise(firsts), strict=True):
        own, own_bounds = slice(bounds[first], bounds[end]), bounds[first : end + 1] - bounds[first]
        language = _language(page, text, offsets.item(first), spans[own], own_bounds)
        found.append(PageTokens(language, text, spans[own], keys[own], own_bounds))
        runs.append((language, own))
    # Each page has a view of `keys`, which is filled for a run of pages in one language at a time.
    for language, run in groupby(runs, itemgetter(0)):
        slices = [own for _, own in run]
        at = slice(slices[0].start, slices[-1].stop)
        keys[at] = term_keys(language, text, codes, starts[at], ends[at])
    return found


def words_at(text: str, spans: Ids) -> list[str]:
    return [text[start:end] for start, end in spans.tolist()]


def _language(page: PageStrings, text: str, start: int, spans: Ids, bounds: Ids) -> Language:
    """`start` is where the page begins in `text`."""
    if page.declared and page.declared.strip():
        return language_named(page.declared)
    length = min(sum(map(len, page.prose)), _ENGLISH_SAMPLE)
    if text.count(" the ", start, start + length) * _THE_EVERY > length:  # true of most pages
        return language_named("en")
    # Cells and lists have few function words, so whole sentences tell the language best.
    counts = np.diff(bounds[: len(page.prose) + 1])
    in_sentence = np.array([passage.endswith(".") for passage in page.prose], bool).repeat(counts)
    sampled = in_sentence.nonzero()[0][:_LANGUAGE_SAMPLE]
    if len(sampled) < _FEWEST_SAMPLED:
        sampled = np.arange(min(len(in_sentence), _LANGUAGE_SAMPLE))
    spans = spans.take(sampled, axis=0)
    words = words_at(text, spans)
    return language_of(Tokens(spans[:, 0], spans[:, 1], np.arange(len(words)), words))
