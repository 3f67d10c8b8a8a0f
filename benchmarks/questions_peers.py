"""Run by `benchmarks.questions` in the peers' own environment: prints their chunks as JSON."""

import json
import sys
from pathlib import Path

import tiktoken
from docling.backend.html_backend import HTMLDocumentBackend
from docling.datamodel.base_models import InputFormat
from docling.datamodel.document import InputDocument
from docling_core.transforms.chunker.hierarchical_chunker import (
    ChunkingDocSerializer,
    ChunkingSerializerProvider,
)
from docling_core.transforms.chunker.hybrid_chunker import HybridChunker
from docling_core.transforms.chunker.tokenizer.openai import OpenAITokenizer
from docling_core.transforms.serializer.markdown import MarkdownParams, MarkdownTableSerializer
from langchain_text_splitters import RecursiveCharacterTextSplitter


class PipeTables(ChunkingSerializerProvider):
    def get_serializer(self, doc):
        return ChunkingDocSerializer(
            doc=doc,
            table_serializer=MarkdownTableSerializer(),
            params=MarkdownParams(compact_tables=True, escape_html=False),
        )


def docling_chunks(documents, size, encoding, **options):
    tokenizer = OpenAITokenizer(tokenizer=tiktoken.get_encoding(encoding), max_tokens=size)
    chunker = HybridChunker(tokenizer=tokenizer, **options)
    return [list(map(chunker.contextualize, chunker.chunk(document))) for document in documents]


def peer_chunks(documents, texts, size, encoding):
    splitter = RecursiveCharacterTextSplitter.from_tiktoken_encoder(
        encoding, chunk_size=size, chunk_overlap=0
    )
    return {
        "docling": docling_chunks(documents, size, encoding),
        "docling, pipe tables": docling_chunks(
            documents, size, encoding, serializer_provider=PipeTables()
        ),
        "plain splitter": list(map(splitter.split_text, texts)),
    }


if __name__ == "__main__":
    folder, encoding, *sizes = sys.argv[1:]
    paths = sorted(Path(folder).glob("*.html"))
    inputs = (InputDocument(path, InputFormat.HTML, HTMLDocumentBackend) for path in paths)
    documents = [page._backend.convert() for page in inputs]
    texts = [path.with_suffix(".md").read_text("utf-8") for path in paths]
    print(json.dumps({size: peer_chunks(documents, texts, int(size), encoding) for size in sizes}))
