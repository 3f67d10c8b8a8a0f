from pathlib import Path

import fsspec
import pytest
from llama_index.core import SimpleDirectoryReader
from llama_index.core.schema import MetadataMode

import glossator
from glossator.integrations.langchain import TableLoader
from glossator.integrations.llamaindex import TableReader

EXAMPLE = Path(__file__).parents[2] / "examples/report.html"
OPTIONS = {"budget": 60, "count_tokens": lambda text: len(text.split()), "top": 1}


def expected():
    return [chunk.text for chunk in glossator.table_chunks(glossator.read(EXAMPLE), **OPTIONS)]


def test_langchain_gets_the_same_chunks_with_lasting_ids():
    documents, again = (TableLoader(EXAMPLE, **OPTIONS).load() for _ in range(2))
    assert [document.page_content for document in documents] == expected()
    assert documents[0].metadata["source"] == str(EXAMPLE)
    assert None not in documents[-1].metadata.values()
    assert len({document.id for document in documents + again}) == len(documents) > 2


def test_llamaindex_embeds_the_same_chunks_and_nothing_more():
    documents = TableReader(**OPTIONS).load_data(EXAMPLE)
    assert [document.get_content(MetadataMode.EMBED) for document in documents] == expected()


def test_the_reader_serves_a_directory_reader():
    extractors = {".html": TableReader(**OPTIONS)}
    documents = SimpleDirectoryReader(input_files=[EXAMPLE], file_extractor=extractors).load_data()
    assert [document.text for document in documents] == expected()
    assert documents[0].metadata["file_name"] == "report.html"


def test_sources_may_come_in_a_list():
    assert len(TableLoader([EXAMPLE], **OPTIONS).load()) == len(expected())
    assert len(TableReader(**OPTIONS).load_data([EXAMPLE, str(EXAMPLE)])) >= len(expected())


def test_on_request_the_loaders_give_the_whole_document():
    chunks = glossator.chunks(glossator.read(EXAMPLE), **OPTIONS)
    documents = TableLoader(EXAMPLE, whole=True, **OPTIONS).load()
    assert [document.page_content for document in documents] == [chunk.text for chunk in chunks]
    assert len(TableReader(whole=True, **OPTIONS).load_data(file=EXAMPLE)) == len(chunks)
    thanks = next(d.metadata for d in documents if "driftwood" in d.page_content)
    assert thanks["headings"].endswith(" > Thanks")
    assert "table" not in thanks
    assert glossator.read(EXAMPLE).text[thanks["start"] : thanks["end"]].startswith("We thank")


def test_an_unreadable_file_costs_a_folder_only_itself(tmp_path, caplog):
    (tmp_path / "a.html").write_text("")
    (tmp_path / "b.jsonl").write_text('{"text": "One."}\n{"text": \n{"text": "Two."}\n')
    documents = TableLoader(tmp_path, whole=True).load()
    assert [document.page_content for document in documents] == ["One.", "Two."]
    assert "a.html: is empty" in caplog.text
    assert "line 2" in caplog.text
    with pytest.raises(glossator.InputError, match="is empty"):
        TableLoader(tmp_path / "a.html").load()
    errors = []
    assert TableLoader(tmp_path / "a.html", on_error=errors.append).load() == []
    assert [error.source for error in errors] == [str(tmp_path / "a.html")]


def test_a_directory_reader_on_another_file_system_keeps_to_the_budget():
    system = fsspec.filesystem("memory")
    system.pipe("/loaders/report.html", EXAMPLE.read_bytes())
    extractors = {".html": TableReader(**OPTIONS)}
    documents = SimpleDirectoryReader("/loaders", fs=system, file_extractor=extractors).load_data()
    assert [document.get_content(MetadataMode.EMBED) for document in documents] == expected()
