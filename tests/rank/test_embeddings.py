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


@pytest.mark.parametrize(
    ("settings", "vector"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, [1, 0]),
        ({"pooling_mode": "lasttoken"}, [0, 1]),
        ({"pooling_mode": "weightedmean"}, [1, 5]),
        ({"pooling_mode_max_tokens": True, "pooling_mode_mean_tokens": True}, [3, 3, 1, 2]),
    ],
)
def test_the_models_own_pooling_is_used(folder, settings, vector):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps(settings))
    (found,) = make_scorer(f"embedding:model={folder}").embed(["boat tax tax"])
    assert found == pytest.approx(np.array(vector) / np.linalg.norm(vector))


def test_a_layer_that_the_onnx_file_lacks_is_refused(folder):
    (folder / "modules.json").write_text('[{"type": "sentence_transformers.models.Dense"}]')
    with pytest.raises(UsageError, match="dense layer"):
        make_scorer(f"embedding:model={folder}").embed(["boat"])


def test_a_hub_models_external_weights_are_fetched(folder, monkeypatch):
    model = onnx.load(folder / "model.onnx")
    onnx.save(
        model, folder / "model.onnx", save_as_external_data=True, location="w", size_threshold=0
    )
    (cache := folder / "cache").mkdir()

    def snapshot_download(name, allow_patterns, revision):
        for file in (file for pattern in allow_patterns for file in folder.glob(pattern)):
            (cache / file.name).write_bytes(file.read_bytes())
        return cache

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    assert make_scorer("embedding:model=me/external").embed(["tax"]).tolist() == [[0, 1]]
