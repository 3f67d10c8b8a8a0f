import json
import os

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from glossator import UsageError
from glossator.rank.scorer import Comparison
from glossator.rank.scorers import make_scorer
from glossator.text.matrices import count_terms

VECTORS = {"[UNK]": [0, 0], "boat": [1, 0], "ship": [1, 0], "tax": [0, 1]}


@pytest.fixture
def folder(tmp_path):
    """A model that only looks each word's vector up."""
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    output = helper.make_tensor_value_info("vectors", TensorProto.FLOAT, [1, "tokens", 2])
    weights = numpy_helper.from_array(np.array(list(VECTORS.values()), np.float32), "weights")
    look_up = helper.make_node("Gather", ["weights", "input_ids"], ["vectors"])
    graph = helper.make_graph([look_up], "encoder", [ids], [output], [weights])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, tmp_path / "model.onnx")
    vocabulary = {word: number for number, word in enumerate(VECTORS)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    return tmp_path


def compare(query, *candidates):
    counts, _ = count_terms([query, *candidates])
    return Comparison(counts[:1], counts[1:], query_texts=[query], candidate_texts=candidates)


def test_scores_are_cosines_of_mean_vectors(folder):
    page = compare("boat", "ship", "tax", "ship tax", "", "\ud800")
    scores = make_scorer(f"embedding:model={folder}").score(page)
    assert scores[0] == pytest.approx([1, 0, 0.5**0.5, 0, 0])


def test_only_the_first_tokens_are_read(folder):
    page = compare("boat", "ship ship ship tax tax tax")
    assert make_scorer(f"embedding:model={folder},tokens=3").score(page)[0] == pytest.approx([1])


def test_a_missing_or_damaged_file_is_named(folder):
    (folder / "model.onnx").write_bytes(b"not a model")
    with pytest.raises(UsageError, match="damaged"):
        make_scorer(f"embedding:model={folder}")
    (folder / "model.onnx").unlink()
    with pytest.raises(UsageError, match=r"needs tokenizer\.json and onnx/model\.onnx"):
        make_scorer(f"embedding:model={folder}")


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(UsageError, match="is no folder"):
        make_scorer(f"embedding:model={tmp_path}/no/such/folder")


def test_the_libraries_telemetry_is_switched_off(folder, monkeypatch):
    switches = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")
    for name in switches:
        monkeypatch.delenv(name, raising=False)
    make_scorer(f"embedding:model={folder}")
    assert [os.environ[name] for name in switches] == ["1", "1"]
