"""Pages made of TAT-QA's excerpts, and what the answer to each of its questions needs."""

import json
import lzma
import random
import re
import unicodedata
from dataclasses import dataclass
from html import escape

from benchmarks.measure import shared_data
from glossator.text.sentences import sentence_spans

EXCERPTS_A_PAGE = 10
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_SCALES = {
    "thousand": re.compile(r"thousand|(?<![\d,.])000", re.I),
    "million": re.compile(r"million|[$€£] ?['’]?mn?\b", re.I),
    "billion": re.compile(r"billion|[$€£] ?['’]?bn?\b", re.I),
}


def plain(text):
    """Words and numbers alone, so that no chunker's markup counts for or against it."""
    text = unicodedata.normalize("NFKC", text).lower()
    words = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", text)
    return f" {' '.join(words)} " if words else ""


@dataclass(frozen=True)
class Question:
    text: str
    cells: list  # for each value, the places that have it: (value, row label, column heads...)
    sentences: list  # of the paragraphs that TAT-QA's annotators marked
    scale: re.Pattern | None  # if the answer has one and the excerpt states it
    scale_sentences: list

    def held_by(self, chunks):
        """Whether the chunks hold the cells, the scale and the paragraphs; None if not needed."""
        texts = list(map(plain, chunks))

        def has_value(text, places):
            return any(all(piece in text for piece in place) for place in places)

        def has_sentence(sentence):
            return any(sentence in text for text in texts)

        cells = all(any(has_value(text, places) for text in texts) for places in self.cells)
        scale = self.scale and (
            any(map(has_sentence, self.scale_sentences))
            or any(
                self.scale.search(chunk) and any(has_value(text, places) for places in self.cells)
                for chunk, text in zip(chunks, texts, strict=True)
            )
        )
        paragraphs = all(map(has_sentence, self.sentences))
        return cells if self.cells else None, scale, paragraphs if self.sentences else None


@dataclass(frozen=True)
class Page:
    html: str
    markdown: str
    questions: list


def read_pages():
    """The pages, and the number of questions left out because their cells can't be found."""
    with lzma.open(shared_data("tables/questions/tatqa_dev.json.xz")) as file:
        excerpts = json.load(file)
    random.Random(0).shuffle(excerpts)
    pages, left_out = [], 0
    for first in range(0, len(excerpts), EXCERPTS_A_PAGE):
        joined = excerpts[first : first + EXCERPTS_A_PAGE]
        blocks = [block for excerpt in joined for block in _blocks(excerpt)]
        questions = [_question(e, asked) for e in joined for asked in e["questions"]]
        left_out += questions.count(None)
        html = '<!doctype html><html lang="en"><meta charset="utf-8"><body>\n'
        html += "\n".join(map(_html, blocks))
        pages.append(Page(html, "\n\n".join(map(_markdown, blocks)), list(filter(None, questions))))
    return pages, left_out


def _blocks(excerpt):
    """TAT-QA doesn't place its tables: each follows the first colon, or else one paragraph."""
    texts = [paragraph["text"] for paragraph in excerpt["paragraphs"]]
    place = 1 + next((n for n, text in enumerate(texts) if text.rstrip().endswith(":")), 0)
    return [*texts[:place], excerpt["table"]["table"], *texts[place:]]


def _header_rows(rows):
    """The first row, and those after it that have no row label."""
    return next((number for number, row in enumerate(rows) if number and row[0].strip()), 1)


def _html(block):
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    tags = ["th"] * _header_rows(block) + ["td"] * len(block)
    rows = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(tags, block, strict=False)
    )
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def _markdown(block):
    if isinstance(block, str):
        return block
    rows = [block[0], ["---"] * len(block[0]), *block[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _question(excerpt, asked):
    rows, paragraphs = excerpt["table"]["table"], excerpt["paragraphs"]
    cells = _cells(rows, asked) if "table" in asked["answer_from"] else []
    marked = [p["text"] for p in paragraphs if str(p["order"]) in asked["rel_paragraphs"]]
    if not (cells if "table" in asked["answer_from"] else marked):
        return None
    scale = _SCALES.get(asked["scale"])
    stating = [s for s in _sentences(p["text"] for p in paragraphs) if scale and scale.search(s)]
    is_stated = stating or (scale and any(scale.search(cell) for row in rows for cell in row))
    needed = list(filter(None, map(plain, _sentences(marked))))
    return Question(
        asked["question"], cells, needed, scale if is_stated else None, list(map(plain, stating))
    )


def _sentences(texts):
    return [text[start:end] for text in texts for start, end in sentence_spans(text)]


def _cells(rows, asked):
    """The cells that are an answer, or an item or number of its derivation."""
    answers = asked["answer"] if isinstance(asked["answer"], list) else []
    derivation = asked["derivation"]
    values = {plain(v) for v in [*answers, *derivation.split("##"), *_NUMBER.findall(derivation)]}
    header_rows, places = _header_rows(rows), {}
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if (value := plain(cell)) and value in values:
                heads = [head[column] for head in rows[:header_rows]]
                around = [row[0], *heads] if number >= header_rows else []
                places.setdefault(value, []).append((value, *map(plain, around)))
    return list(places.values())
