"""A sentence encoder's files, in a folder or on the Hugging Face Hub, and the pooling they name."""

from __future__ import annotations

import json
import mmap
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from glossator.errors import UsageError, require
from glossator.rank.scorer import Scores

Pooling = Callable[[Scores], Scores]  # from a row for each token to one vector

_WEIGHT_FILES = ("onnx/model.onnx", "model.onnx")
_SETTINGS = ("tokenizer.json", "modules.json", "*Pooling/config.json")
# A tensor's entry {key: "location", value: a file's name}, as Protocol Buffers write it.
_EXTERNAL_FILE = re.compile(rb"\n\x08location\x12([\x01-\x7f])(?=(.{1,127}))", re.S)

# Sentence Transformers' names for each: as the value of "pooling_mode", and as a switch.
_POOLINGS: dict[tuple[str, str], Pooling] = {
    ("cls", "cls_token"): lambda tokens: tokens[0],
    ("max", "max_tokens"): lambda tokens: tokens.max(axis=0),
    ("mean", "mean_tokens"): lambda tokens: tokens.mean(axis=0),
    ("mean_sqrt_len_tokens", "mean_sqrt_len_tokens"): lambda tokens: (
        tokens.sum(axis=0) / np.sqrt(len(tokens))
    ),
    ("weightedmean", "weightedmean_tokens"): lambda tokens: np.average(
        tokens, axis=0, weights=np.arange(1, len(tokens) + 1)
    ),
    ("lasttoken", "lasttoken"): lambda tokens: tokens[-1],
}


def model_files(name: str) -> tuple[Path, Path]:
    """The model's folder and its ONNX file, fetched if `name` is no folder."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the client is imported
    is_local = (folder := Path(name).expanduser()).is_dir()
    if not is_local:
        folder = _download(name, [*_SETTINGS, *_WEIGHT_FILES])
    weights = next((folder / f for f in _WEIGHT_FILES if (folder / f).is_file()), None)
    if weights is None or not (folder / "tokenizer.json").is_file():
        raise UsageError(
            f"{name}: an embedding model needs tokenizer.json and {' or '.join(_WEIGHT_FILES)}"
        )
    if not is_local and (missing := [f for f in _external_files(weights) if not f.exists()]):
        wanted = [file.relative_to(folder).as_posix() for file in missing]
        _download(name, wanted, revision=folder.name)
    return folder, weights


def pooling_of(name: str, folder: Path) -> Pooling:
    """What the model's settings ask for, side by side if several. With no settings, the mean."""
    try:
        layers = [layer["type"] for layer in _read(folder / "modules.json", [])]
        settings = _read(next(folder.glob("*Pooling/config.json"), None), {"pooling_mode": "mean"})
        modes = settings.get("pooling_mode") or []
        poolings = [
            pooling
            for (mode, switch), pooling in _POOLINGS.items()
            if mode in ([modes] if isinstance(modes, str) else modes)
            or settings.get(f"pooling_mode_{switch}")
        ]
        has_dense_layer = any(layer.endswith(".Dense") for layer in layers)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UsageError(f"{name}: the embedding model's settings are damaged: {error}") from error
    if has_dense_layer or not poolings:
        raise UsageError(
            f"{name}: the embedding model has a dense layer or an unknown pooling outside its ONNX "
            "file; export it with the output sentence_embedding, or choose another"
        )
    return lambda tokens: np.concatenate([pooling(tokens) for pooling in poolings])


def _read(path: Path | None, default: Any) -> Any:
    return json.loads(path.read_bytes()) if path and path.is_file() else default


def _external_files(weights: Path) -> set[Path]:
    """A model of over 2 GB keeps its tensors beside it, under any names."""
    if not weights.stat().st_size:
        return set()
    with weights.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as model:
        names = {text[: ord(length)] for length, text in _EXTERNAL_FILE.findall(model)}
    return {weights.parent / name.decode(errors="replace").lstrip("/") for name in names}


def _download(name: str, patterns: list[str], revision: str | None = None) -> Path:
    hub = require("huggingface_hub", "embeddings")
    try:
        return Path(hub.snapshot_download(name, allow_patterns=patterns, revision=revision))
    except Exception as error:  # the Hub's client passes on those of its HTTP library too
        raise UsageError(
            f"the embedding model {name!r} is no folder, and could not be fetched from the"
            f" Hugging Face Hub: {str(error).splitlines()[0]}"
        ) from error
