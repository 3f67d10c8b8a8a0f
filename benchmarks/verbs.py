"""Every verb and Python call, on generated inputs of three sizes, in CPU seconds on one core."""

import json
import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wordfreq import top_n_list

import glossator
from benchmarks.measure import GLOSSATOR, cpu_seconds, print_table, run_command

SIZES = (3, 300, 3000)  # paragraphs of about 60 words; a page has a table for every third
COMMANDS = (
    "index build {linked} -o {index}",
    "index info {index}",
    "read {page}",
    "tables {page}",
    "tables {page} --format markdown",
    "tables {page} --format html",
    "tables {page} --format parquet -o {folder}/rows",
    "chunks {page}",
    "chunks {garbled}",
    "segment {garbled}",
    "correct {garbled}",
    "correct {page}",
    "correct {subtitles}",
    "correct {alto}",
    "words {garbled}",
    "words {garbled} --index {index}",
    "links {linked} --index {index}",
    "explain {page} --index {index} --format html",
)
HEADER = [f"{size:,} paragraphs" for size in SIZES]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        warm_up, *inputs = (
            _write_inputs(Path(scratch, str(n)), s) for n, s in enumerate((3, *SIZES))
        )
        for command in COMMANDS:  # fills numba's cache on disk
            _time_command(command, warm_up)
        rows = (
            [f"`{_label(command)}`", *(_time_command(command, paths) for paths in inputs)]
            for command in COMMANDS
        )
        print_table(["Command, with start-up", *HEADER], rows)
        calls = [dict(_calls(paths)) for paths in inputs]
        rows = ([f"`{name}`", *(cpu_seconds(c[name], 2) for c in calls)] for name in calls[0])
        print_table(["Call", *HEADER], rows)


def _label(command: str) -> str:
    return command.replace("{", "").replace("}", "")


def _time_command(command: str, paths: dict[str, Path]) -> float:
    words = [word.format(**paths) for word in command.split()]
    return run_command(GLOSSATOR, *words, keep_output=False).cpu_seconds


def _calls(paths: dict[str, Path]) -> Iterator[tuple[str, Callable[[], object]]]:
    page, garbled, linked = (glossator.read(paths[name]) for name in ("page", "garbled", "linked"))
    index = glossator.Index.open(paths["index"])
    rebuilt = paths["folder"] / "rebuilt"
    yield "Index.build", partial(glossator.Index.build, [paths["linked"]], rebuilt, jobs=1)
    yield "Index.open", partial(glossator.Index.open, paths["index"])
    yield "read", partial(glossator.read, paths["page"])
    yield "explain_tables", partial(glossator.explain_tables, page)
    yield "table_chunks", partial(glossator.table_chunks, page)
    yield "chunks", partial(glossator.chunks, page)
    yield "explain_words(text)", partial(glossator.explain_words, garbled)
    yield "explain_words(text, index)", partial(glossator.explain_words, garbled, index)
    yield "correct", partial(glossator.correct, garbled.text)
    yield "check_links", partial(glossator.check_links, linked, index)


def _write_inputs(folder: Path, size: int) -> dict[str, Path]:
    generator = random.Random(size)
    vocabulary = [word for word in top_n_list("en", 20_000) if word.isalpha()]
    paragraphs = [_paragraph(generator, vocabulary) for _ in range(size)]
    garbled = [_garbled(generator, words) for words in paragraphs]
    contents = {
        "page.html": _page(generator, paragraphs),
        "garbled.txt": "\n\n".join(garbled),
        "subtitles.srt": _subtitles(garbled),
        "alto.xml": _alto(garbled),
        "linked.jsonl": _linked(paragraphs),
    }
    folder.mkdir()
    for name, content in contents.items():
        (folder / name).write_text(content, encoding="utf-8")
    paths = {name.partition(".")[0]: folder / name for name in contents}
    return paths | {"folder": folder, "index": folder / "index"}


def _paragraph(generator: random.Random, vocabulary: list[str]) -> list[str]:
    """Sixty words drawn by Zipf's law, in four sentences."""
    words = [vocabulary[int(len(vocabulary) ** generator.random()) - 1] for _ in range(60)]
    for start in range(0, 60, 15):
        words[start], words[start + 14] = words[start].capitalize(), words[start + 14] + "."
    return words


def _page(generator: random.Random, paragraphs: list[list[str]]) -> str:
    parts = []
    for number, words in enumerate(paragraphs):
        parts.append(f"<p>{' '.join(words)}</p>")
        if number % 3 == 2:
            rows = "".join(f"<tr><td>{w}<td>{generator.randrange(999)}" for w in words[20:28])
            parts.append(f"<table><tr><th>Name<th>Count{rows}</table><h2>{words[3]}</h2>")
    return "\n".join(parts)


def _garbled(generator: random.Random, words: list[str]) -> str:
    """The paragraph with one letter of its longest word lost."""
    word = max(words, key=len)
    place = generator.randrange(1, len(word) - 1)
    return " ".join(words).replace(word, f"{word[:place]}#{word[place + 1 :]}", 1)


def _subtitles(paragraphs: list[str]) -> str:
    def time(seconds: int) -> str:
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    cues = enumerate(paragraphs, 1)
    return "".join(f"{n}\n{time(20 * n)} --> {time(20 * n + 19)}\n{text}\n\n" for n, text in cues)


def _alto(paragraphs: list[str]) -> str:
    def block(row: int, text: str) -> str:
        words = (
            f'<String CONTENT="{word}" HPOS="{90 * n}" VPOS="{20 * row}" WIDTH="80" HEIGHT="16"/>'
            for n, word in enumerate(text.split())
        )
        return f"<TextBlock><TextLine>{'<SP/>'.join(words)}</TextLine></TextBlock>"

    blocks = "".join(block(row, text) for row, text in enumerate(paragraphs))
    return f"<alto><Layout><Page><PrintSpace>{blocks}</PrintSpace></Page></Layout></alto>"


def _linked(paragraphs: list[list[str]]) -> str:
    """One document, in which each word of nine letters or more links to its own entry."""
    links, start = [], 0
    words = [word for paragraph in paragraphs for word in paragraph]
    for word in words:
        if len(name := word.rstrip(".")) > 8:
            links.append([start, start + len(name), name.capitalize()])
        start += len(word) + 1
    return json.dumps({"text": " ".join(words), "links": links})
