"""The cards of words and links."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from glossator.explain.repair.changes import in_case_of
from glossator.render.report.cards.parts import badge, context_words, label, meter, percent
from glossator.render.report.html import Content, Markup, element, web_link
from glossator.render.report.writing import Writing

if TYPE_CHECKING:
    from glossator.explain.word_gloss import Candidate, LinkGloss, WordGloss

_WEAK_SUPPORT = 0.5
_LEAST_GUESS = 0.1  # a less probable candidate is listed, but not offered as the answer
LINK_VERDICTS = {  # from the most worth a look, with the words and the tone of each
    "better": ("Better target", "alarm"),
    "weak": ("Weak", "unsure"),
    "supported": ("Supported", "sure"),
    "unknown": ("Not in the index", "plain"),
}


def best_reading(gloss: WordGloss) -> tuple[str | None, float | None]:
    """The sure reading or else the best guess, as it would stand in the text; its probability."""
    if gloss.reading is not None:
        return gloss.reading, gloss.reading_probability
    guess = next((one for one in gloss.candidates if one.reading not in (None, gloss.text)), None)
    if gloss.guess and gloss.guess[1] >= max(_LEAST_GUESS, guess.probability if guess else 0):
        return gloss.guess
    if not guess or not guess.reading or guess.probability < _LEAST_GUESS:
        return None, None
    if has_articles(gloss):  # an article's probability is not that of its spelling
        return in_case_of(gloss.text, guess.reading), None
    return guess.reading, guess.probability


def has_articles(gloss: WordGloss) -> bool:
    """With no index, the candidates are only spellings, and the title is the reading itself."""
    if any(one.url or one.title != one.reading for one in gloss.candidates):
        return True
    is_judged_apart = gloss.title != gloss.reading or (
        gloss.reading is not None and gloss.title_probability != gloss.reading_probability
    )
    return bool(gloss.candidates) and is_judged_apart


def link_verdict(gloss: LinkGloss) -> str:
    if gloss.better or not gloss.known:
        return "better" if gloss.better else "unknown"
    return "weak" if gloss.support < _WEAK_SUPPORT else "supported"


def word_heading(gloss: WordGloss, writing: Writing) -> Content:
    reading, _ = best_reading(gloss)
    written = writing.element("bdi.garbled", gloss.text)
    if reading is None:
        return written
    return [written, " → ", writing.element("bdi.reading", reading), "?" * (gloss.reading is None)]


def word_card(gloss: WordGloss, writing: Writing) -> Iterator[Content]:
    reading, probability = best_reading(gloss)
    spelt = None if reading is None else writing.element("bdi", reading)
    verdicts = [_verdict("Reading", spelt, gloss.reading is not None, probability)]
    if has_articles(gloss):
        best = gloss.candidates[0]
        title = element("bdi.answer", web_link(gloss.title or best.title, gloss.url or best.url))
        named = title if gloss.title or best.probability >= _LEAST_GUESS else None
        verdicts.append(_verdict("Article", named, bool(gloss.title), gloss.title_probability))
    yield element("dl.verdicts", verdicts)
    yield writing.element("p.summary", gloss.summary) if gloss.summary else None
    if gloss.candidates:
        yield label("Articles considered" if has_articles(gloss) else "Readings considered")
        yield element("ol.candidates", map(_candidate, gloss.candidates))
    yield context_words(gloss.evidence, writing)
    if place := " · ".join(_engine_facts(gloss)):
        yield element("p.note", place)


def link_heading(gloss: LinkGloss, writing: Writing) -> Content:
    return [writing.element("bdi", gloss.text), " → ", element("bdi.reading", gloss.title)]


def link_card(gloss: LinkGloss, writing: Writing) -> Iterator[Content]:
    verdict = element("span", "Support ", badge(*LINK_VERDICTS[link_verdict(gloss)]))
    yield element("p.measure", verdict, meter(gloss.support))
    if not gloss.known:
        yield element("p.note", "The index lacks this target, so the context can say little.")
    if better := gloss.better:
        yield label("A better target")
        yield element("ol.candidates", _candidate(better))
        yield writing.element("p.summary", better.summary) if better.summary else None
    yield context_words(gloss.evidence, writing)


def _verdict(name: str, answer: Markup | None, is_sure: bool, probability: float | None) -> Content:
    tone = "sure" if is_sure else "unsure"
    certainty = tone.title() + ("" if probability is None else f" {percent(probability)}")
    verdict = [answer, " ", badge(certainty, tone)] if answer else badge("None likely", tone)
    return [element("dt", name), element("dd", verdict)]


def _candidate(candidate: Candidate) -> Markup:
    is_respelt = candidate.reading and candidate.reading.lower() != candidate.title.lower()
    spelling = element("span.note", " as “", element("bdi", candidate.reading), "”")
    title = element("bdi", web_link(candidate.title, candidate.url))
    name = element("span", title, spelling if is_respelt else None)
    return element("li.measure", name, meter(candidate.probability))


def _engine_facts(gloss: WordGloss) -> Iterator[str]:
    if gloss.confidence is not None:
        yield f"engine's confidence {gloss.confidence:.0%}"
    if gloss.page is not None:
        yield f"page {gloss.page}"
    if gloss.box:
        yield f"box {', '.join(f'{edge:g}' for edge in gloss.box)}"
    if gloss.time:
        yield f"{gloss.time[0]:.1f} s to {gloss.time[1]:.1f} s"
