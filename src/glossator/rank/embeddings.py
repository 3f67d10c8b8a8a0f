"""Tables and passages compared by meaning, through a sentence encoder in ONNX format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from glossator.errors import UsageError, require
from glossator.named import check_range
from glossator.rank.pretrained_embeddings import model_files, pooling_of
from glossator.rank.scorer import Comparison, Scores
from glossator.readers.onnx_runtime import quiet_onnx_runtime

_POOLED_OUTPUT = "sentence_embedding"  # where Sentence Transformers' own exports put the result
_CHARACTERS_A_TOKEN = 20  # more than any text averages; spares tokenising a whole long table


@dataclass(frozen=True, kw_only=True)
class Embedding:
    """The cosine of the texts' vectors, pooled as the model says, or else by the mean."""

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
        runtime = quiet_onnx_runtime("embeddings")
        self._name = name
        self._tokenizers = require("tokenizers", "embeddings")
        folder, weights = model_files(name)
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
        outputs = [made.name for made in self._session.get_outputs()]
        self._output = _POOLED_OUTPUT if _POOLED_OUTPUT in outputs else outputs[0]
        self._pool = cache(partial(pooling_of, name, folder))

    def encode(self, text: str, tokens: int) -> Scores:
        text = text[: tokens * _CHARACTERS_A_TOKEN].encode(errors="replace").decode()
        truncation = self._tokenizers.Truncation(tokens)
        encoding = self._tokenizer.encode(text, padding=None, truncation=truncation)
        ids = np.array([encoding.ids or [0]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        try:
            output = self._session.run(
                [self._output], {k: v for k, v in given.items() if k in self._inputs}
            )
        except Exception as error:
            raise UsageError(
                f"{self._name} can't encode {ids.size} tokens; set tokens= lower, or choose a"
                f" sentence encoder ({error})"
            ) from error
        vectors = output[0][0]
        return np.asarray(self._pool()(vectors) if vectors.ndim == 2 else vectors)


_encoder = lru_cache(maxsize=2)(_Encoder)
