"""The shards as SQL tables. DuckDB does the grouping and sorting, and spills them to the disk."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from glossator.index.array_folder import writing
from glossator.index.build.columns import string_column, write_table
from glossator.index.build.titles import FILE
from glossator.readers.html.links import relative_title
from glossator.text.spellings import fold

_MEMORY_LIMIT = "1500MB"
_MOST_THREADS = 4  # each needs its share of that memory
_BATCH_ROWS = 100_000
_LONGEST_NAME = 100

_PATHS = f"""
FROM (SELECT alias AS path FROM raw_aliases UNION SELECT target FROM raw_contexts)
WHERE starts_with(path, '{FILE}')
"""
_WITH_RELATIVE_PATHS = """
CREATE VIEW aliases AS
    SELECT coalesce(relative, alias) AS alias, title FROM raw_aliases
    LEFT JOIN paths ON path = alias;
CREATE VIEW contexts AS
    SELECT raw_contexts.* REPLACE (coalesce(relative, target) AS target)
    FROM raw_contexts LEFT JOIN paths ON path = target;
"""

# Follows up to three redirects. A real page wins over an alias of the same title.
_ENTRIES = """
CREATE TABLE articles AS
    SELECT title, max(url) AS url, max(summary) AS summary,
           max(is_disambiguation) = 1 AS is_disambiguation
    FROM pages GROUP BY title;
CREATE TABLE steps AS
    SELECT alias, min(title) AS title FROM aliases
    WHERE alias NOT IN (SELECT title FROM articles) AND alias != title GROUP BY alias;
CREATE TABLE redirects AS
    SELECT a.alias, coalesce(c.title, b.title, a.title) AS title FROM steps a
    LEFT JOIN steps b ON b.alias = a.title LEFT JOIN steps c ON c.alias = b.title;
CREATE TABLE uses AS
    SELECT coalesce(title, target) AS title, anchor, sum(is_use)::UINTEGER AS links
    FROM contexts LEFT JOIN redirects ON alias = target GROUP BY ALL;
CREATE TABLE entries AS
    SELECT (row_number() OVER (ORDER BY links DESC, title) - 1)::UINTEGER AS entry, title, links
    FROM (SELECT title, sum(links)::UINTEGER AS links FROM uses GROUP BY title)
    WHERE title != '' AND title NOT IN (SELECT title FROM articles WHERE is_disambiguation);
CREATE TABLE targets AS
    SELECT title AS target, entry, links FROM entries ANTI JOIN redirects ON alias = entries.title
    UNION ALL SELECT alias, entry, links FROM redirects JOIN entries USING (title);
CREATE TABLE anchors AS
    SELECT anchor, entry, uses.links FROM uses JOIN entries USING (title) WHERE uses.links > 0;
DROP TABLE uses;
"""

# A title's spelling is "Mercury" for "Mercury (planet)". A plain spelling folds to its lower case.
# A path is no name, but an entry that has only a path is called after the last part of that.
_SPELLINGS = rf"""
CREATE VIEW written AS
    SELECT anchor AS spelling, entry, links, 0 AS is_title FROM anchors
    WHERE length(anchor) BETWEEN 1 AND {_LONGEST_NAME}
    UNION ALL SELECT left(
        if(target LIKE '%)', regexp_replace(target, '(\S) \([^()]*\)$', '\1'), target),
        {_LONGEST_NAME}
    ), entry, 0, 1 FROM (
        SELECT target, entry FROM targets WHERE split_part(target, '/', 1) NOT IN ('.', '..')
        UNION ALL SELECT split_part(title, '/', -1), entry FROM entries
        WHERE split_part(title, '/', 1) IN ('.', '..')
    );
CREATE TABLE spellings AS
    SELECT *, regexp_full_match(spelling, '[!-~]+(?: [!-~]+)*') AS is_plain FROM written;
"""

# A sense is a name together with an entry that it can mean. Its spelling is the commonest one, with
# ties broken by a hash, so that the order of the rows doesn't matter.
_SENSES = """
CREATE TABLE senses AS
    SELECT name, entry, sum(links)::UINTEGER AS links, max(is_title)::UTINYINT AS is_title,
           sum(links * (spelling[1] != lower(spelling[1]))::INTEGER)::UINTEGER AS capitalised,
           arg_max(spelling, links::HUGEINT << 64 | hash(spelling)) AS spelling
    FROM (
        SELECT lower(spelling) AS name, spelling, entry, links, is_title
        FROM spellings WHERE is_plain UNION ALL SELECT * EXCLUDE file FROM folded
    ) GROUP BY name, entry;
DROP TABLE spellings;
CREATE TABLE names AS
    SELECT (row_number() OVER (ORDER BY sum(links) DESC, name) - 1)::UINTEGER AS number, name,
           count(*)::UINTEGER AS senses, sum(links)::BIGINT AS links
    FROM senses GROUP BY name;
"""


class Database:
    """Use it as a context manager. `site` is the root of the pages that were files."""

    def __init__(
        self, shards: Sequence[Path], site: str | None, scratch: Path, threads: int
    ) -> None:
        self._scratch = scratch
        self._connection = duckdb.connect(
            config={
                "memory_limit": _MEMORY_LIMIT,
                "temp_directory": str(scratch / "spill"),
                "threads": min(threads, _MOST_THREADS),
                "autoinstall_known_extensions": False,
            }
        )
        self._connection.execute(
            "SET enable_progress_bar = false; SET arrow_large_buffer_size = true"
        )
        for table in ("pages", "aliases", "contexts", "words", "terms"):
            view = f"raw_{table}" if site and table in ("aliases", "contexts") else table
            self._add_files(view, [shard / f"{table}.parquet" for shard in shards])
        if site:
            self.add_table("paths", (_from_root(batch, site) for batch in self.stream(_PATHS)))
            self._connection.execute(_WITH_RELATIVE_PATHS)

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def _add_files(self, table: str, files: Iterable[Path]) -> None:
        """Without hive partitioning, which would take a folder such as lang=en for a column."""
        self._connection.execute(
            f"""CREATE VIEW {table} AS SELECT *, file_index::UINTEGER AS file
                FROM read_parquet({_listed(files)}, hive_partitioning = false)"""
        )

    def add_table(self, table: str, pieces: Iterable[Mapping[str, pa.Array]]) -> None:
        """From the columns of at least one piece. A row's `file` is the number of its piece."""
        files: list[Path] = []
        for columns in pieces:
            files.append(self._scratch / f"{table}-{len(files)}.parquet")
            write_table(files[-1], **columns)
        self._add_files(table, files)

    def count(self, query: str) -> int:
        return int(self._connection.execute(query).fetchall()[0][0] or 0)

    def stream(self, query: str) -> Iterator[pa.RecordBatch]:
        """The rows in batches, of which there is at least one."""
        reader = self._connection.sql(query).to_arrow_reader(_BATCH_ROWS)
        columns = [pa.nulls(0, field.type) for field in reader.schema]
        yield pa.RecordBatch.from_arrays(columns, schema=reader.schema)
        with writing():  # the sort may spill
            yield from reader

    def find_entries(self) -> None:
        """Make the tables `entries`, `targets`, `anchors` and `articles`."""
        self._connection.execute(_ENTRIES)

    def find_senses(self) -> None:
        """Make the tables `senses` and `names`, from anchors, titles and redirects."""
        self._connection.execute(_SPELLINGS)
        others = "SELECT spelling, entry, links, is_title FROM spellings WHERE NOT is_plain"
        self.add_table("folded", map(_folded, self.stream(others)))
        self._connection.execute(_SENSES)


def _from_root(batch: pa.RecordBatch, site: str) -> dict[str, pa.Array]:
    site = site.encode("utf-8", "replace").decode()  # as the paths were written
    titles = (
        relative_title(path.removeprefix(FILE) or site, site) for path in batch[0].to_pylist()
    )
    return {"path": batch[0], "relative": string_column(titles)}


def _folded(batch: pa.RecordBatch) -> dict[str, pa.Array]:
    spellings = [" ".join(spelling.split()) for spelling in batch[0].to_pylist()]
    return {
        "name": string_column(map(fold, spellings)),
        "spelling": string_column(spellings),
        "entry": batch[1],
        "links": batch[2],
        "is_title": batch[3],
    }


def _listed(files: Iterable[Path]) -> str:
    """Paths as an SQL list, with quotes and glob characters kept as text."""
    escaped = (re.sub(r"[*?[]", r"[\g<0>]", str(file)).replace("'", "''") for file in files)
    return "[" + ", ".join(f"'{path}'" for path in escaped) + "]"
