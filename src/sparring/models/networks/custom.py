"""A user's own torch module as a network. docs/experiments.md states what it must do."""

import copy
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from sparring.config.own_network import module_source
from sparring.config.schema import NetworkConfig
from sparring.errors import SparringError, UsageError
from sparring.games import Game
from sparring.games.encoding import Encoding
from sparring.games.plugin.game import explain
from sparring.gpu.capturable import why_uncapturable
from sparring.models.graph import OPSET
from sparring.models.inference.model import Model
from sparring.models.networks.network import Heads, Network, Observing
from sparring.models.spec import OBSERVATION

EXPORTED_ROWS, CHECKED_ROWS = 2, 7  # they differ, to find a batch size that is written in
TOLERANCE = 1e-3


class CustomNetwork(Network):
    def __init__(self, game: Game, config: NetworkConfig) -> None:
        super().__init__(Encoding(game, ()), config)
        self._source = source = module_source(config)
        with self._blaming("the file"):
            kind = vars(source.run()).get(str(source.class_name))
        if not (isinstance(kind, type) and issubclass(kind, nn.Module)):
            raise UsageError(f"{source.path} has no torch.nn.Module named {source.class_name}")
        with self._blaming(f"{source.class_name}(game, config)"):
            self.module = kind(game, config)

    def why_uncapturable(self) -> str | None:
        """Tried on a copy, in the mode that it is in."""
        trial, planes = copy.deepcopy(self), self._planes(CHECKED_ROWS)

        def work() -> None:
            heads = trial(planes)
            if heads.policy.requires_grad:
                (heads.policy.sum() + heads.value.sum()).backward()
                trial.zero_grad()

        return why_uncapturable(work)

    def forward(self, planes: Tensor) -> Heads[Tensor]:
        with self._blaming("forward"):
            outputs = self.module(self.inputs.scaled(planes))
        game, rows = self.encoding.game, planes.shape[0]
        sizes = [game.actions, game.values, *[game.cells, 1] * game.has_ownership]
        is_tensors = isinstance(outputs, tuple | list) and all(map(torch.is_tensor, outputs))
        if not is_tensors or len(outputs) not in (2, len(sizes)):
            more = ", or those and (ownership, margin)" * game.has_ownership
            raise self._broken(f"forward() must return the tensors (policy, value){more}")
        for name, output, size in zip(Heads._fields, outputs, sizes, strict=False):
            if output.shape != (rows, size) and not (size == 1 and output.shape == (rows,)):
                raise self._broken(
                    f"for {rows} positions, the {name} must have the shape [{rows}, {size}], "
                    f"not {list(output.shape)}"
                )
        return Heads(*(each.reshape(-1, size) for each, size in zip(outputs, sizes, strict=False)))

    def to_onnx(self, *, search_only: bool = False) -> bytes:
        observation, file = self._planes(EXPORTED_ROWS).float(), io.BytesIO()
        observation = observation.reshape(-1, *self.encoding.game.shape)
        exported = Observing(self, search_only=search_only)
        names = list(Heads._fields[: len(exported(observation))])
        # torch's newer exporter needs another package, and seconds for each broadcast.
        with self._blaming("its export to ONNX"), warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                exported,
                (observation,),
                file,  # type: ignore[arg-type]
                input_names=[OBSERVATION],
                output_names=names,
                dynamic_axes={name: {0: "N"} for name in (OBSERVATION, *names)},
                opset_version=OPSET,
                dynamo=False,
                # A stored file keeps each of the module's tensors as it is, under its own name.
                do_constant_folding=search_only,
                keep_initializers_as_inputs=not search_only,
            )
        model = onnx.load_from_string(file.getvalue())
        del model.graph.input[1:]
        onnx.helper.set_model_props(model, self.spec.metadata())
        return bytes(model.SerializeToString())

    def check(self) -> None:
        """Finds what would otherwise stop a run later, or make it learn nothing."""
        planes = self._planes(CHECKED_ROWS)
        for name, output in zip(("policy", "value"), self(planes), strict=False):
            if not output.requires_grad:
                raise self._broken(f"the {name} depends on no parameter, so it cannot be trained")
            if not output.isfinite().all():
                raise self._broken(f"the {name} is NaN or infinite; leave illegal moves unmasked")
            with self._blaming("its backward pass"):
                output.sum().backward(retain_graph=True)
        heads = self.eval()(planes)
        expected = torch.cat([heads.policy, heads.value.tanh()], dim=1).detach().numpy()
        data = self.to_onnx(search_only=True)
        with self._blaming("ONNX Runtime"):
            model = Model(data, f"the export of {self._source.class_name}")
            found = np.column_stack(model.evaluate_planes(planes.numpy()))
        if found.shape != expected.shape or not np.allclose(found, expected, TOLERANCE, TOLERANCE):
            raise self._broken(
                "its export to ONNX gives other answers than forward() does. In eval mode it must "
                "use nothing random, and take no Python branch or number from a tensor"
            )

    def _planes(self, rows: int) -> Tensor:
        states = self.encoding.game.random_positions(rows, np.random.default_rng(rows))
        device = next(self.parameters(), torch.empty(0)).device
        return torch.from_numpy(self.encoding.planes(states)).to(device)

    def _broken(self, problem: str) -> UsageError:
        return UsageError(f"{self._source.path}:{self._source.class_name}: {problem}")

    @contextmanager
    def _blaming(self, place: str) -> Iterator[None]:
        try:
            yield
        except (SparringError, torch.OutOfMemoryError):
            raise
        except Exception as error:  # the user's code may raise anything
            raise UsageError(self._source.path + explain(error, self._source, place)) from None
