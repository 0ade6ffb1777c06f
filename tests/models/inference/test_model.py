import pickle

import onnx
import pytest

from sparring.errors import UsageError
from sparring.models.inference.model import Model
from support import first_weights


def with_metadata(**changes):
    model = onnx.load_from_string(first_weights().float_model)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    metadata |= {f"sparring.{key}": value for key, value in changes.items()}
    onnx.helper.set_model_props(model, {k: v for k, v in metadata.items() if v is not None})
    return model.SerializeToString()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": None}, "not a Sparring model"),
        ({"format": "99"}, "format 99.*upgrade"),
        ({"game": "shogi"}, "unknown game 'shogi'"),
        ({"patterns": "[1]"}, "not a Sparring model"),
        ({"patterns": '["a1"]'}, "does not fit"),
    ],
)
def test_a_model_from_elsewhere_is_refused_with_the_reason(changes, message):
    with pytest.raises(UsageError, match=message):
        Model(with_metadata(**changes))


def test_a_pickle_is_refused_and_not_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    with pytest.raises(UsageError, match="not a readable ONNX file"):
        Model(pickle.dumps(Trap()))
    assert not (tmp_path / "ran").exists()
