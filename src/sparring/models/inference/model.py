"""A model file, loaded and ready to evaluate positions."""

import copy
import functools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sparring.config.schema import ActorsConfig
from sparring.errors import DamagedError
from sparring.games import Floats, Game, States, mover_sign
from sparring.games.tables import Tables
from sparring.heartbeat import beat
from sparring.models.classic import Classic
from sparring.models.export import to_onnx
from sparring.models.file import ModelFile
from sparring.models.inference.kernel import Kernel
from sparring.models.inference.packing import pack, typical_positions, typical_values
from sparring.models.inference.sparse import sums_fit
from sparring.models.skill import SKILL
from sparring.models.spec import CLASSIC_WEIGHTS, OBSERVATION

if TYPE_CHECKING:
    from sparring._core import Lookahead

_NEVER = np.float32(1e-12)  # in place of a chance of 0, whose logit would be infinite
_FATAL_ONLY = 4  # errors reach us as exceptions, and need not be printed as well


class Model(ModelFile):
    """Evaluates on one CPU thread: parallelism comes from running more actors."""

    def __init__(self, data: bytes, name: str = "the model", game: Game | None = None) -> None:
        super().__init__(data, name, game)
        self.levels, network = self.spec.levels, self.spec.network
        self.tables: Tables | None = None
        self._by_level: dict[int, Model] = {}
        self.linear = None
        if self.spec.is_classic:
            self.linear = Classic(self.encoding, network.stages, network.architecture.hidden)
            self.linear.weights[:] = self.tensors[CLASSIC_WEIGHTS]
        elif not (self.spec.is_dense or self.spec.is_sparse or self.table):
            _ = self.session  # which it cannot play without, so a damaged graph is refused here

    @functools.cached_property
    def session(self) -> Any:
        """ONNX Runtime's, which a pattern network that plays in the kernel never starts."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _FATAL_ONLY
        try:
            session = onnxruntime.InferenceSession(self.data, options, ["CPUExecutionProvider"])
            if not self.spec.is_network:
                return session
            blank = {OBSERVATION: np.zeros((2, *self.game.shape), np.float32)}
            shapes = [each.shape for each in session.run(["policy", "value"], blank)]
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise DamagedError(f"ONNX Runtime cannot run {self.name}: {error}") from None
        if shapes != [(2, self.game.actions), (2, self.game.values)]:
            raise DamagedError(f"the outputs of {self.name} do not fit {self.game.name}")
        return session

    def at_level(self, number: int | None = None) -> "Model":
        """An ordinary model, as this one is at that level or at its default one."""
        if self.levels is None:
            return self
        number = number or self.levels.default
        if number not in self._by_level:
            tensors, skill = dict(self.tensors), np.float32(self.levels[number].skill)
            for slope in [name for name in tensors if name.endswith(".slope")]:
                bias = slope.removesuffix("slope") + "bias"
                tensors[bias] = tensors[bias] + tensors.pop(slope) * skill
            plain = to_onnx(self.spec.model_copy(update={"levels": None}), self.encoding, tensors)
            self._by_level[number] = Model(plain, self.name, self.game)
        return self._by_level[number]

    def informed_by(self, tables: Tables) -> "Model":
        """A copy, which gives the tables' answers wherever they have one."""
        informed = copy.copy(self)
        informed.tables = tables
        if self.linear:
            informed.linear = self.linear.informed_by(tables)
        vars(informed).pop("lookahead", None)
        return informed

    @functools.cached_property
    def lookahead(self) -> "Lookahead | None":
        """The searches over its value alone, if that is cheap enough for them to play best."""
        if self.linear or not (self.spec.is_sparse and self.kernel):
            return self.linear.native if self.linear else None
        own = self.game.sparse(self.kernel.packed)
        if self.tables:
            own.use(self.tables.native)
        return own

    @functools.cached_property
    def kernel(self) -> Kernel | None:
        """The same network in the integer kernel, if that can run it and gives the same values."""
        if (packed := pack(self)) is None:
            return None
        kernel, states = Kernel(packed, self.game), typical_positions(self.game)
        if self.spec.is_sparse:  # in 16 bits, whose rounding loses nothing that matters
            return kernel if sums_fit(self.tensors, self.game, states) else None
        values = typical_values(self) if self.spec.is_dense else self.evaluate(states)[1]
        error = np.abs(kernel.evaluate(states)[1] - values).mean()
        return kernel if error <= ActorsConfig().int8_tolerance else None

    def feed(self, states: States) -> dict[str, NDArray[Any]]:
        return self._feed(self.encoding.planes(states))

    def _feed(self, planes: NDArray[Any]) -> dict[str, NDArray[Any]]:
        floats = planes.astype(np.float32, copy=False)
        return {OBSERVATION: floats.reshape(-1, *self.game.shape)}

    def evaluate_planes(
        self, planes: NDArray[Any], skill: float | None = None
    ) -> tuple[Floats, Floats]:
        """As evaluate(), for a network's observations."""
        given = {} if skill is None else {SKILL: np.array(skill, np.float32)}
        logits, values = self.session.run(["policy", "value"], self._feed(planes) | given)
        return logits, values.reshape(-1, *self.game.value_shape)

    def ownership(self, states: States) -> Floats | None:
        """[N, cells], from 1 where player 0 is sure to end up with a cell to -1."""
        if not self.spec.is_network:
            return None
        if "ownership" not in (each.name for each in self.session.get_outputs()):
            return None
        (owners,) = self.session.run(["ownership"], self.feed(states))
        return np.asarray(owners * mover_sign(self.game, states)[:, None])

    def evaluate(self, states: States, skill: float | None = None) -> tuple[Floats, Floats]:
        """Policy logits [N, actions], not masked, and values [N, *game.value_shape].

        Only a model that has `levels` takes a skill.
        """
        beat()
        if self.linear:
            logits, values = self.linear.evaluate(states)
        elif self.table:
            logits, values = np.log(self.table.chances(states) + _NEVER), self.table.values(states)
        else:
            logits, values = self.evaluate_planes(self.encoding.planes(states), skill)
        return self.tables.inform(states, logits, values) if self.tables else (logits, values)
