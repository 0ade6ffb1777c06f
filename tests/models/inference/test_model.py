import json
import pickle
import subprocess
import sys

import numpy as np
import onnx
import pytest

from sparring.errors import UsageError
from sparring.models.inference.model import Model
from support import first_weights, new_learner, small_config


def changed(version="2", network=(), tensor=None, **fields):
    model = onnx.load_from_string(first_weights().float_model)
    spec = Model(first_weights().float_model).spec.model_dump() | fields
    spec["network"].update(network)
    metadata = {"sparring.format": version, "sparring.spec": json.dumps(spec)}
    onnx.helper.set_model_props(model, metadata)
    if tensor:
        next(each for each in model.graph.initializer if each.name == "stem.bias").MergeFrom(tensor)
    return model.SerializeToString()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": ""}, "not a Sparring model"),
        ({"version": "99"}, "format 99.*upgrade"),
        ({"version": "1"}, "does not fit"),
        ({"inputs": 99}, "input.*99.*upgrade"),
        ({"game": "shogi"}, "unknown game 'shogi'"),
        ({"game": "hex"}, "pattern|shape"),
        ({"network": {"patterns": [1]}}, "damaged spec: network.patterns"),
        ({"network": {"patterns": ["a1"]}}, "table.weight has the shape"),
        ({"network": {"width": 10**12}}, "damaged spec: network.width"),
        ({"network": {"width": 4096}}, "stem.weight has the shape"),
        ({"network": {"blocks": 64}}, "lacks the tensor blocks"),
        ({"network": {"kind": "resnet"}}, "stem.weight has the shape"),
        ({"network": {"kind": "value", "stages": 64}}, "classic.weight must have"),
        ({"tensor": onnx.TensorProto(dims=[2**40])}, "stem.bias lacks the numbers"),
        ({"tensor": onnx.TensorProto(data_location="EXTERNAL")}, "in another file"),
    ],
)
def test_a_model_from_elsewhere_is_refused_with_the_reason(changes, message):
    with pytest.raises(UsageError, match=message):
        Model(changed(**changes))


def test_a_weight_that_is_not_a_number_is_refused_when_the_file_is_opened():
    bias = Model(changed()).tensors["stem.bias"] * np.nan
    with pytest.raises(UsageError, match=r"stem\.bias has NaN"):
        Model(changed(tensor=onnx.TensorProto(raw_data=bias.tobytes())))


def test_weights_that_are_said_to_be_tied_must_be():
    data = new_learner(small_config(network__symmetric=False)).weights(0).float_model
    model = Model(data.replace(b'"symmetric":false', b'"symmetric":true '))
    with pytest.raises(UsageError, match="not symmetric"):
        _ = model.kernel


def test_a_file_that_is_cut_short_is_refused():
    with pytest.raises(UsageError, match="not a readable ONNX file"):
        Model(first_weights().float_model[:5000])


def test_playing_in_the_kernel_does_not_load_onnx_runtime():
    code = """import sparring, sys
player = sparring.load_player("builtin:sims=8")
player.choose(player.game.start())
sys.exit("onnxruntime" in sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_pickle_is_refused_and_not_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    with pytest.raises(UsageError, match="not a readable ONNX file"):
        Model(pickle.dumps(Trap()))
    assert not (tmp_path / "ran").exists()
