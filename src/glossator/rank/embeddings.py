"""Tables and passages compared by meaning, through a sentence encoder in ONNX format."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from glossator.errors import UsageError, require
from glossator.named import check_range
from glossator.rank.scorer import Comparison, Scores

_WEIGHT_FILES = ("onnx/model.onnx", "model.onnx")
_CHARACTERS_A_TOKEN = 20  # more than any text averages; spares tokenising a whole long table


@dataclass(frozen=True, kw_only=True)
class Embedding:
    """The cosine of the texts' mean token vectors."""

    model: str = "Xenova/all-MiniLM-L6-v2"  # a folder, or a name on the Hugging Face Hub
    tokens: int = 256  # read from the start of each text

    def __post_init__(self) -> None:
        check_range("tokens", self.tokens, 3)
        _encoder(self.model)

    def score(self, comparison: Comparison) -> Scores:
        texts = (comparison.query_texts, comparison.candidate_texts)
        if tuple(map(len, texts)) != (comparison.queries.shape[0], comparison.candidates.shape[0]):
            raise UsageError("the embedding scorer needs the text of every query and candidate")
        if not all(texts):
            return np.zeros(tuple(map(len, texts)))
        return self.embed(texts[0]) @ self.embed(texts[1]).T

    def embed(self, texts: Sequence[str]) -> Scores:
        """A vector of length 1 for each text."""
        encoder = _encoder(self.model)
        vectors = np.array([encoder.encode(text, self.tokens) for text in texts], np.float64)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))


class _Encoder:
    """Reads one text at a time on one thread: padding wastes work, and workers fill the cores."""

    def __init__(self, name: str) -> None:
        # Both libraries report on their use unless told not to before they are imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        runtime = require("onnxruntime", "embeddings")
        runtime.disable_telemetry_events()
        self._name = name
        self._tokenizers = require("tokenizers", "embeddings")
        folder = _model_folder(name)
        weights = next((folder / f for f in _WEIGHT_FILES if (folder / f).is_file()), None)
        if weights is None or not (folder / "tokenizer.json").is_file():
            raise UsageError(
                f"{name}: an embedding model needs tokenizer.json and {' or '.join(_WEIGHT_FILES)}"
            )
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # faults are raised, and need not be printed as well
        try:
            tokenizer = self._tokenizers.Tokenizer.from_file(folder / "tokenizer.json")
            self._tokenizer = tokenizer.compile()
            self._session = runtime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library has a base class for its errors
            raise UsageError(f"{name}: the embedding model is damaged: {error}") from error
        self._inputs = {given.name for given in self._session.get_inputs()}

    def encode(self, text: str, tokens: int) -> Scores:
        text = text[: tokens * _CHARACTERS_A_TOKEN].encode(errors="replace").decode()
        truncation = self._tokenizers.Truncation(tokens)
        encoding = self._tokenizer.encode(text, padding=None, truncation=truncation)
        ids = np.array([encoding.ids or [0]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        try:
            output = self._session.run(None, {k: v for k, v in given.items() if k in self._inputs})
        except Exception as error:
            raise UsageError(
                f"{self._name} can't encode {ids.size} tokens; set tokens= lower, or choose a"
                f" sentence encoder ({error})"
            ) from error
        vectors = output[0][0]
        return np.asarray(vectors.mean(axis=0) if vectors.ndim == 2 else vectors)


_encoder = lru_cache(maxsize=2)(_Encoder)


def _model_folder(name: str) -> Path:
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    hub = require("huggingface_hub", "embeddings")
    try:
        return Path(hub.snapshot_download(name, allow_patterns=["tokenizer.json", *_WEIGHT_FILES]))
    except Exception as error:  # the Hub's client passes on those of its HTTP library too
        raise UsageError(
            f"the embedding model {name!r} is no folder, and could not be fetched from the"
            f" Hugging Face Hub: {str(error).splitlines()[0]}"
        ) from error
