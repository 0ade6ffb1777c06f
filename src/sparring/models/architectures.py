"""How the built-in networks are wired, in terms of their named tensors.

The ONNX export, the ResNet's kernel and the check of a file's tensors each follow this with
their own `Layers`.
"""

from typing import Generic, NamedTuple, Protocol, TypeVar

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.games.encoding import Encoding
from sparring.models.spec import Spec

T = TypeVar("T")

MARGIN_UNIT = 0.25  # of the number of cells, so that the margin head's outputs are near 1
POOL_EVERY = 3  # of a ResNet's blocks, starting with the second


class Heads(NamedTuple, Generic[T]):
    """Raw outputs for the mover. A game without ownership has only the first two."""

    policy: T  # [N, actions], logits before masking
    value: T  # [N, game.values], x such that the expected result is tanh(x)
    ownership: T | None = None  # [N, cells], x such that the expected final owner is tanh(x)
    margin: T | None = None  # [N, 1], in MARGIN_UNITs


class Layers(Protocol[T]):
    """A layer `name` has the tensor `name.weight`, and may have `name.bias`.

    Its `size` counts its outputs, or is None where the spec leaves that open.
    """

    def has(self, name: str) -> bool: ...
    def rows(self, name: str) -> int: ...
    def scaled(self, x: T, name: str) -> T: ...
    def conv(self, x: T, name: str, size: int | None, side: int) -> T: ...
    def relu(self, x: T) -> T: ...
    def flatten(self, x: T) -> T: ...
    def join(self, *parts: T) -> T: ...

    def dense(self, x: T, name: str, size: int | None) -> T:
        """Of all the numbers in `x`, whatever its shape."""

    def ramps(self, x: T, name: str) -> T:
        """A dense layer, clipped to between 0 and 1."""

    def look_up(self, planes: T, name: str, size: int) -> T:
        """The table's row for each group of cells, side by side."""

    def add(self, x: T, y: T) -> T:
        """`y` may have a single number for each channel."""

    def pool(self, x: T) -> T:
        """Each channel's mean, and then each one's maximum, as a board of one cell."""

    def pick(self, x: T, name: str, row: int) -> T:
        """The numbers at the places in that row of the tensor."""


def trace(layers: Layers[T], planes: T, spec: Spec, encoding: Encoding) -> Heads[T]:
    scaled = layers.scaled(planes, "inputs.scale") if layers.has("inputs.scale") else planes
    if not spec.is_dense:
        return _resnet(layers, scaled, spec.network, encoding.game)
    network, game, parts = spec.network, encoding.game, [layers.flatten(scaled)]
    if encoding.groups:
        parts.insert(0, layers.look_up(planes, "table.weight", network.embedding))
    if layers.has("ramps.weight"):
        parts.append(layers.ramps(planes, "ramps"))
    x = layers.relu(layers.dense(layers.join(*parts), "stem", network.width))
    for i in range(network.blocks):
        x = layers.add(x, layers.relu(layers.dense(x, f"blocks.{i}", network.width)))
    sizes = [game.actions, game.values, *[game.cells, 1] * layers.has("ownership.weight")]
    return Heads(*(layers.dense(x, *head) for head in zip(Heads._fields, sizes, strict=False)))


def _resnet(layers: Layers[T], x: T, network: NetworkConfig, game: Game) -> Heads[T]:
    x = layers.relu(layers.conv(x, "stem", network.width, 3))
    for i in range(network.blocks):
        inner = layers.relu(layers.conv(x, f"blocks.{i}.first", network.width, 3))
        if i % POOL_EVERY == 1:
            bias = layers.conv(layers.pool(inner), f"blocks.{i}.bias", network.width, 1)
            inner = layers.relu(layers.add(inner, bias))
        x = layers.relu(layers.add(x, layers.conv(inner, f"blocks.{i}.second", network.width, 3)))
    x = layers.relu(layers.conv(x, "neck", None, 1))
    summary = layers.dense(layers.pool(x), "summary", None)
    if layers.has("sketch.weight"):
        sketch = layers.conv(x, "sketch", None, 1)
        summary = layers.add(summary, layers.dense(sketch, "places", None))
    summary = layers.relu(summary)
    policy = layers.dense(summary, "board_policy", game.actions)
    if layers.has("cell_policy.weight"):
        cells = layers.flatten(layers.conv(x, "cell_policy", None, 1))
        if layers.has("incidence.weight"):
            policy = layers.add(layers.dense(cells, "incidence", game.actions), policy)
        else:
            for row in range(layers.rows("policy.places")):
                policy = layers.add(layers.pick(cells, "policy.places", row), policy)
    value = layers.dense(summary, "value", game.values)
    if not layers.has("ownership.weight"):
        return Heads(policy, value)
    ownership = layers.flatten(layers.conv(x, "ownership", 1, 1))
    return Heads(policy, value, ownership, layers.dense(summary, "margin", 1))
