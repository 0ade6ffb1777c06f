"""A model file, loaded and ready to evaluate positions."""

import copy
import functools
import json
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sparring.config.schema import ActorsConfig
from sparring.errors import DamagedError, UsageError
from sparring.games import Floats, Game, States, get_game, mover_sign, random_positions
from sparring.games.encoding import Encoding, Inputs
from sparring.games.registry import mismatch
from sparring.games.tables import Tables
from sparring.heartbeat import beat
from sparring.models.classic import Classic
from sparring.models.inference.kernel import Kernel
from sparring.models.skill import LEVELS_KEY, SKILL, Levels, at_skill
from sparring.versions import MODEL_FORMAT, check_format

CHECKED_POSITIONS = 32
_FATAL_ONLY = 4  # errors reach us as exceptions, and need not be printed as well


def describe(encoding: Encoding, stages: int | None = None, hidden: int = 0) -> dict[str, str]:
    """The metadata that makes an ONNX file a Sparring model. Only a classic one has stages."""
    return {
        "sparring.format": str(MODEL_FORMAT),
        "sparring.game": encoding.game.id,
        "sparring.patterns": json.dumps(encoding.patterns),
        **({"sparring.stages": str(stages)} if stages else {}),
        **({"sparring.hidden": str(hidden)} if hidden else {}),
    }


class Model:
    """Evaluates on one CPU thread: parallelism comes from running more actors."""

    def __init__(self, data: bytes, name: str = "the model", game: Game | None = None) -> None:
        """With a `game`, a model of any other is refused."""
        self.data = data
        self.tables: Tables | None = None
        self._by_level: dict[int, Model] = {}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _FATAL_ONLY
        try:
            self.session = onnxruntime.InferenceSession(data, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise DamagedError(f"{name} is not a readable ONNX file: {error}") from None
        metadata = self.session.get_modelmeta().custom_metadata_map
        try:
            check_format(name, int(metadata["sparring.format"]), MODEL_FORMAT)
            game_id = metadata["sparring.game"]
            if game is not None and game.id != game_id:
                raise UsageError(f"{name} {mismatch(game_id, game)}")
            self.game = game or get_game(game_id)
            self.encoding = Encoding(self.game, json.loads(metadata["sparring.patterns"]))
            levels = metadata.get(LEVELS_KEY)
            self.levels = Levels.model_validate_json(levels) if levels else None
        except (KeyError, ValueError, TypeError, AttributeError):
            raise UsageError(f"{name} is an ONNX file, but not a Sparring model") from None
        try:
            stages, hidden = metadata.get("sparring.stages"), metadata.get("sparring.hidden", 0)
            self.linear = self._read_linear(int(stages), int(hidden)) if stages else None
            logits, values = self.evaluate(self.game.random_positions(2, np.random.default_rng(0)))
            fits = logits.shape == (2, self.game.actions) and values.shape == (2,)
        except Exception:
            fits = False
        if not fits:
            raise UsageError(f"the network in {name} does not fit its own game and patterns")

    def _read_linear(self, stages: int, hidden: int) -> Classic:
        linear = Classic(self.encoding, stages, hidden)
        (given,) = self.session.get_inputs()
        feed = {"features": np.zeros((1, given.shape[1]), "i" if "int" in given.type else "f")}
        (weights,) = self.session.run(["weights"], feed)
        linear.weights[:] = np.asarray_chkfinite(weights).reshape(len(linear.weights))
        return linear

    def at_level(self, number: int | None = None) -> "Model":
        """An ordinary model, as this one is at that level or at its default one."""
        if self.levels is None:
            return self
        number = number or self.levels.default
        if number not in self._by_level:
            plain = at_skill(self.data, self.levels[number].skill)
            self._by_level[number] = Model(plain, game=self.game)
        return self._by_level[number]

    def informed_by(self, tables: Tables) -> "Model":
        """A copy, which gives the tables' answers wherever they have one."""
        informed = copy.copy(self)
        informed.tables = tables
        if self.linear:
            informed.linear = self.linear.informed_by(tables)
        return informed

    @functools.cached_property
    def kernel(self) -> Kernel | None:
        """The same network in the integer kernel, if that can run it and gives the same values."""
        if self.linear or not self.game.has_bit_planes:
            return None
        from sparring.models.inference.packing import pack  # onnx is slow to load

        if (packed := pack(self.data, self.encoding)) is None:
            return None
        kernel = Kernel(packed, self.encoding)
        states = random_positions(self.game, CHECKED_POSITIONS, np.random.default_rng(0))
        error = np.abs(kernel.evaluate(states)[1] - self.evaluate(states)[1]).mean()
        return kernel if error <= ActorsConfig().int8_tolerance else None

    def feed(self, states: States) -> dict[str, NDArray[Any]]:
        return self._feed(self.encoding(states))

    def evaluate_planes(self, planes: NDArray[Any]) -> tuple[Floats, Floats]:
        """As evaluate(), for a network's observations."""
        feed = self._feed(self.encoding.of_planes(planes))
        logits, values = self.session.run(["policy", "value"], feed)
        return logits, values[:, 0]

    def _feed(self, inputs: Inputs) -> dict[str, NDArray[Any]]:
        if self.encoding.groups:
            return {"planes": inputs.planes, "patterns": inputs.patterns}
        return {"planes": inputs.planes}

    def ownership(self, states: States) -> Floats | None:
        """[N, cells], from 1 where player 0 is sure to end up with a cell to -1."""
        if "ownership" not in (output.name for output in self.session.get_outputs()):
            return None
        (owners,) = self.session.run(["ownership"], self.feed(states))
        return np.asarray(owners * mover_sign(self.game, states)[:, None])

    def evaluate(self, states: States, skill: float | None = None) -> tuple[Floats, Floats]:
        """Policy logits [N, actions], not masked, and values [N] for the mover, as in the file.

        Only a model that has `levels` takes a skill.
        """
        beat()
        if self.linear:
            logits, values = self.linear.evaluate(states)
        else:
            given = {} if skill is None else {SKILL: np.array(skill, np.float32)}
            logits, values = self.session.run(["policy", "value"], self.feed(states) | given)
            values = values[:, 0]
        return self.tables.inform(states, logits, values) if self.tables else (logits, values)
