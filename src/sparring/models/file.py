"""Reads a model file's spec and tensors, which is all that Sparring takes from most of them."""

import numpy as np
import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from onnx import numpy_helper
from pydantic import ValidationError

from sparring.errors import DamagedError, UsageError
from sparring.games import Game, get_game
from sparring.games.abstraction import TableStrategy
from sparring.games.encoding import Encoding
from sparring.games.registry import mismatch
from sparring.migrations import inputs as inputs_1
from sparring.migrations import models as format_1
from sparring.models.export import to_onnx
from sparring.models.graph import INTEGERS, SCALE, ZERO
from sparring.models.shapes import check_shapes
from sparring.models.spec import CLASSIC_WEIGHTS, FORMAT_KEY, SPEC_KEY, NamedTensors, Spec
from sparring.versions import INPUTS_VERSION, MODEL_FORMAT, check_format


class ModelFile:
    spec: Spec
    tensors: NamedTensors  # in float32, however they are stored
    data: bytes  # in today's format
    table: TableStrategy | None = None

    def __init__(self, data: bytes, name: str = "the model", game: Game | None = None) -> None:
        """With a `game`, a model of any other is refused."""
        self.data, self.name = data, name
        try:
            model = onnx.load_from_string(data)
        except DecodeError as error:
            raise DamagedError(f"{name} is not a readable ONNX file: {error}") from None
        if not model.HasField("graph"):
            raise DamagedError(f"{name} is not a readable ONNX file: it has no graph")
        metadata = {each.key: each.value for each in model.metadata_props}
        if not (version := metadata.get(FORMAT_KEY, "")[:9]).isdecimal():
            raise UsageError(f"{name} is an ONNX file, but not a Sparring model")
        check_format(name, int(version), MODEL_FORMAT)
        try:
            self._read(model, metadata, int(version), game)
        except ValidationError as error:
            first = error.errors()[0]
            problem = ".".join(map(str, first["loc"]))[:60] + f": {first['msg']}"
            raise DamagedError(f"{name} has a damaged spec: {problem}") from None
        except (ValueError, LookupError, TypeError) as error:
            raise DamagedError(f"{name} does not fit its own spec: {error}") from None

    def _read(
        self, model: onnx.ModelProto, metadata: dict[str, str], version: int, game: Game | None
    ) -> None:
        stored, is_old = _initializers(model), version < MODEL_FORMAT
        if is_old:
            self.game = self._game(metadata["sparring.game"], game)
            fields, stored = format_1.upgraded(model, metadata, stored, self.game)
            self.spec = spec = Spec.model_validate(fields)
        else:
            self.spec = spec = Spec.model_validate_json(metadata.get(SPEC_KEY, ""))
            self.game = self._game(spec.game, game)
        check_format(f"the input of {self.name}", spec.inputs, INPUTS_VERSION)
        is_custom = spec.network.architecture.needs_module
        if added := inputs_1.added_planes(self.game, spec.inputs):
            self.spec = spec = spec.model_copy(update={"inputs": INPUTS_VERSION})
            stored = stored if is_custom else inputs_1.ignoring_planes(stored, self.game, added)
        self.encoding = Encoding(self.game, spec.network.patterns or (), spec.network.pieces)
        self.tensors = _widened(stored)
        if spec.is_classic:
            self._check_classic()
        elif spec.is_table:
            if not (spec.abstraction and self.game.abstractor):
                raise ValueError("a table needs an abstraction")
            self.table = self.game.abstractor.strategy(spec.abstraction, self.tensors)
        elif not is_custom:
            check_shapes(spec, self.encoding, self.tensors)
        if is_custom and is_old:
            shape = self.game.shape[0] - added, *self.game.shape[1:]
            self.data = format_1.taking_observation(model, shape, spec.metadata())
        if is_custom and added:
            self.data = inputs_1.dropping_planes(self.data, self.game, added, spec.metadata())
        if not is_custom and (is_old or added):
            self.data = to_onnx(spec, self.encoding, stored)

    def _game(self, game_id: str, given: Game | None) -> Game:
        if given is not None and given.id != game_id:
            raise UsageError(f"{self.name} {mismatch(game_id, given)}")
        return given or get_game(game_id)

    def _check_classic(self) -> None:
        """Before any room is made for as many weights as the spec states."""
        network, hidden = self.spec.network, self.spec.network.architecture.hidden
        features = 2 * self.encoding.table_size or self.game.feature_count
        count = network.stages * (features + bool(hidden)) * max(1, hidden)
        weights = self.tensors.get(CLASSIC_WEIGHTS)
        if weights is None or weights.shape != (count,) or not np.isfinite(weights).all():
            raise ValueError(f"{CLASSIC_WEIGHTS} must have {count} finite numbers")


def _initializers(model: onnx.ModelProto) -> NamedTensors:
    found = {}
    for each in model.graph.initializer:
        if each.data_location == onnx.TensorProto.EXTERNAL:
            raise ValueError(f"its tensor {each.name[:60]} is in another file")
        try:
            found[each.name.replace(f"{INTEGERS}_", "_")] = numpy_helper.to_array(each)
        except ValueError:
            raise ValueError(f"{each.name[:60]} lacks the numbers that its shape states") from None
    return found


def _widened(stored: NamedTensors) -> NamedTensors:
    """A named tensor has a dot in its name, and a graph's own constants have none."""
    tensors = {}
    for name, x in stored.items():
        if name.endswith(INTEGERS):
            name, by_row = name.removesuffix(INTEGERS), [-1, *[1] * (x.ndim - 1)]
            scale, zero = (stored[name + part].reshape(by_row) for part in (SCALE, ZERO))
            if not {len(scale), len(zero)} <= {1, *x.shape[:1]}:
                continue  # quantised along another axis, as in a custom network
            x = (x.astype(np.float32) - zero) * scale
        elif name.removesuffix(SCALE).removesuffix(ZERO) + INTEGERS in stored:
            continue
        if "." in name:
            tensors[name] = x.astype(np.float32, copy=False) if x.dtype.kind == "f" else x
    return tensors
