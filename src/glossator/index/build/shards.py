"""The build's first stage, which workers run: a batch of records becomes a shard of tables."""

from __future__ import annotations

import json
import shutil
import tempfile
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from glossator.arrays import Array, Ids
from glossator.document import Document
from glossator.errors import InputError
from glossator.index.array_folder import WriteError, writing
from glossator.index.build.columns import number_column, row_column, write_table
from glossator.index.build.languages import count_languages
from glossator.index.build.titles import (
    common_folder,
    entry_of,
    public_column,
    with_paths,
    write_pages,
)
from glossator.index.build.workspace import UNFINISHED
from glossator.index.keys import BLANK, Keys
from glossator.index.phrases import words_of
from glossator.index.rows import (
    ARTICLE,
    HEADER,
    KIND,
    LABELLED_TEXT,
    KeyedTexts,
    padded_places,
    placed_rows,
)
from glossator.index.sites import LocalPage
from glossator.jit import kernel
from glossator.readers.io.records import parse_record
from glossator.readers.io.sources import Record
from glossator.text.contexts import TokenSpans
from glossator.text.languages import language_named
from glossator.text.sentences import paragraph_spans

_OPENING_TERMS = 100  # of an article, as a context of its own entry


@dataclass(frozen=True)
class Shard:
    """A finished shard: its folder's name, and what went into it."""

    name: str
    documents: int
    passages: int
    tokens: int
    languages: dict[str, int]  # about how many documents are in each
    site: str | None  # the folder that holds the pages that were files
    errors: list[list[str]]  # the source and the cause for each record that couldn't be read
    unread: list[str]  # the sources among those that are one record each
    passed_over: dict[str, int]  # files and records that hold no document, by what they are

    @classmethod
    def load(cls, folder: Path) -> Shard:
        return cls(**json.loads((folder / "shard.json").read_bytes()))


@dataclass(frozen=True)
class ShardTask:
    folder: Path
    records: Sequence[Record]  # not needed if an earlier run finished the shard
    language: str
    seed: int


def make_shard(task: ShardTask) -> Shard:
    """Write the shard, whole or not at all, unless it is there already."""
    if not task.folder.exists():
        with writing():
            staged = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=task.folder.parent))
        try:
            shard = _write_shard(task, staged)
            with writing():
                (staged / "shard.json").write_text(json.dumps(asdict(shard)), "ascii")
                staged.rename(task.folder)
        except WriteError:
            if not task.folder.exists():  # or else a worker with the same task was quicker
                raise
        finally:
            shutil.rmtree(staged, ignore_errors=True)
    return Shard.load(task.folder)


def _write_shard(task: ShardTask, folder: Path) -> Shard:
    parsed = [parse_record(record) for record in task.records]
    errors = [[error.source, error.cause] for error in parsed if isinstance(error, InputError)]
    outcomes = zip(task.records, parsed, strict=True)
    unread = [r.source for r, error in outcomes if isinstance(error, InputError) and not r.locator]
    documents = [document for document in parsed if isinstance(document, Document)]
    write_pages(documents, folder)
    documents = [d for d in documents if d.redirect is None and not d.is_disambiguation]
    texts, links = [d.text for d in documents], [d.links for d in documents]
    keyed = KeyedTexts.of(texts, links, language_named(task.language))
    passages = _write_counts(documents, keyed, folder)
    _write_contexts(documents, keyed, task.seed, folder)
    marked = keyed.marked
    with writing():
        np.savez(
            folder / "tokens.npz",
            ids=marked.tokens.ids.astype(np.uint32),
            word_keys=keyed.word_keys,
            term_keys=keyed.term_keys,
            bounds=marked.bounds,
            is_linked=marked.covered(),
        )
    site = common_folder(page.file.parent for page in map(LocalPage.of, documents) if page)
    languages = dict(count_languages(documents))
    counts = (len(documents), passages, len(marked.tokens))
    passed_over = dict(Counter(filter(None, (record.passed_over for record in task.records))))
    return Shard(task.folder.name, *counts, languages, site, errors, unread, passed_over)


def _write_contexts(documents: list[Document], keyed: KeyedTexts, seed: int, folder: Path) -> None:
    """A row for each link, labelled text and article. The lowest draws get into the index."""
    marked, text = keyed.marked, keyed.text
    targets = [t for d in documents for t in with_paths(d, [link[2] for link in d.links])]
    anchors = [text[a:b] for a, b in zip(marked.starts.tolist(), marked.ends.tolist(), strict=True)]
    titles = list(filter(None, map(entry_of, documents)))
    link_rows = placed_rows(keyed.span_headers(), *padded_places(keyed.terms, marked))
    rows = np.vstack([link_rows, _text_rows(documents, keyed)])
    kinds = rows[:, KIND]
    draws = np.random.default_rng([seed, zlib.crc32(keyed.words.data)]).random(len(kinds))
    write_table(
        folder / "contexts.parquet",
        target=public_column(targets + titles),
        anchor=public_column(anchors + titles),
        is_use=number_column((kinds != ARTICLE).view(np.uint8)),
        draw=number_column(draws - (kinds == ARTICLE)),
        context=row_column(rows),
    )


def _text_rows(documents: list[Document], keyed: KeyedTexts) -> Keys:
    """The placed rows of the labelled texts, and of the openings of the articles."""
    owners, bounds = np.flatnonzero([bool(entry_of(d)) for d in documents]), keyed.marked.bounds
    texts = TokenSpans(bounds, owners, bounds[owners], bounds[owners + 1])
    firsts, lasts = padded_places(keyed.terms, texts)
    is_labelled = np.array([bool(documents[owner].label) for owner in owners], bool)
    headers = np.zeros((len(owners), HEADER), np.uint32)
    headers[:, KIND] = np.where(is_labelled, LABELLED_TEXT, ARTICLE)
    lasts = np.where(is_labelled, lasts, np.minimum(lasts, firsts + _OPENING_TERMS))
    return placed_rows(headers, firsts, lasts)


def _write_counts(documents: list[Document], keyed: KeyedTexts, folder: Path) -> int:
    """Write how often each word and term occurs, and give the number of passages."""
    marked, tokens = keyed.marked, keyed.marked.tokens
    # The words of a title or a glossary's synonym are right, even if no text uses them.
    names = [name for d in documents for name in (entry_of(d), *(d.aliases if d.label else ()))]
    named, counts = words_of(names)[0], np.bincount(tokens.ids, minlength=len(tokens.words))
    write_table(
        folder / "words.parquet",
        key=number_column(np.r_[keyed.word_keys, named]),
        count=number_column(np.pad(counts, (0, len(named)))),
    )
    passages = [
        (offset + passage.start, offset + passage.end)
        for offset, document in zip(marked.offsets.tolist(), documents, strict=False)
        for passage in document.passages or paragraph_spans(document.text)
    ]
    edges = tokens.starts.searchsorted(np.array(passages, np.intp).reshape(-1, 2))
    keys, term_of_word = np.unique(keyed.term_keys, return_inverse=True)
    ids, is_term = term_of_word.take(tokens.ids), keys != BLANK
    by_document = _frequencies(ids, marked.bounds[:-1], marked.bounds[1:], len(keys))
    by_passage = _frequencies(ids, edges[:, 0].copy(), edges[:, 1].copy(), len(keys))
    write_table(
        folder / "terms.parquet",
        key=number_column(keys[is_term]),
        count=number_column(np.bincount(ids, minlength=len(keys))[is_term]),
        documents=number_column(by_document[is_term]),
        passages=number_column(by_passage[is_term]),
    )
    return len(passages)


@kernel()
def _frequencies(ids: Ids, firsts: Ids, lasts: Ids, width: int) -> Array:
    """In how many of the stretches `firsts[i]:lasts[i]` each id occurs."""
    frequencies, last_seen = np.zeros(width, np.int64), np.full(width, -1)
    for stretch in range(len(firsts)):
        for term in ids[firsts[stretch] : lasts[stretch]]:
            frequencies[term] += last_seen[term] != stretch
            last_seen[term] = stretch
    return frequencies
