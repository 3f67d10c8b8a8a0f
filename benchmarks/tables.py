"""The table job beside pandas and docling, and on pages of growing size."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import glossator
from benchmarks.measure import GLOSSATOR, cpu_seconds, print_table, run_command, shared_pages

PEERS = {"pandas": ["pandas", "lxml"], "docling": ["docling-slim[convert-core,format-html]"]}
RUNS = 3  # for each side, after one pass to warm up; the quickest counts
PROSE = "<p>The club keeps two boats, the Otter and the Wren{0}, with four seats and two.</p>"
TABLE = "<table><tr><th>Boat<th>Seats<tr><td>Otter<td>4<tr><td>Wren{0}<td>2</table>"
GROWING = {
    "tables, each with three paragraphs": ("", PROSE * 3 + TABLE),
    "paragraphs, with one table": (TABLE, PROSE),
    "rows in one table": (PROSE + TABLE.removesuffix("</table>"), "<tr><td>Swift{0}<td>1"),
}


def peer_seconds(name: str, folder: Path) -> float:
    packages = [word for package in PEERS[name] for word in ("--with", package)]
    script = Path(__file__).with_name("tables_peers.py")
    command = ["uv", "run", "-q", "--isolated", "--no-project", *packages, "python", script]
    return float(run_command(*command, name, folder, RUNS).stdout)


def write_pages(folder: Path, pages: list[bytes]) -> Path:
    folder.mkdir()
    for number, page in enumerate(pages):
        (folder / f"{number}.html").write_bytes(page)
    return folder


def explain_folder(folder: Path) -> None:
    for page in glossator.read_all(folder):
        glossator.explain_tables(page)


def against_peers(scratch: Path) -> Iterator[list[object]]:
    wikipedia, web = shared_pages("wikipedia"), shared_pages("web")
    sets = {
        "Wikipedia": list(wikipedia.values()),
        "Web": [page for name, page in web.items() if "sec/" not in name],
        "SEC filings": [page for name, page in web.items() if "sec/" in name],
    }
    for name, pages in sets.items():
        folder = write_pages(scratch / name, pages)
        command = [GLOSSATOR, "tables", folder, "--format", "jsonl", "--jobs", 1]
        explain_folder(folder)
        seconds = [
            cpu_seconds(lambda folder=folder: explain_folder(folder), RUNS),
            min(run_command(*command, keep_output=False).cpu_seconds for _ in range(RUNS)),
            *(peer_seconds(peer, folder) for peer in PEERS),
        ]
        yield [name, len(pages), *(1000 * spent / len(pages) for spent in seconds)]


def growth() -> Iterator[list[object]]:
    for name, (opening, piece) in GROWING.items():
        row: list[object] = [name]
        for size in (200, 2000, 20_000):
            page = "".join([opening.format(0), *map(piece.format, range(size))]).encode()
            row.append(
                1000 * cpu_seconds(lambda p=page: glossator.explain_tables(glossator.read(p)))
            )
        yield row


def main() -> None:
    print("CPU milliseconds a page. Only the command's time includes starting up.\n")
    with tempfile.TemporaryDirectory() as scratch:
        header = ["Pages", "Count", "glossator", "glossator tables", *PEERS]
        print_table(header, against_peers(Path(scratch)))
    print("CPU milliseconds for one page.\n")
    print_table(["Number of", "200", "2,000", "20,000"], growth())
