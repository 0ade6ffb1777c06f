"""What a model is, apart from its tensors. docs/formats.md describes the file that holds both."""

from collections.abc import Mapping
from typing import Any, Self

from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict
from pydantic_core import to_json

from sparring.config.schema import AbstractionConfig, NetworkConfig
from sparring.games.encoding import Encoding
from sparring.models.skill import Levels
from sparring.versions import INPUTS_VERSION, MODEL_FORMAT

NamedTensors = Mapping[str, NDArray[Any]]
FORMAT_KEY, SPEC_KEY = "sparring.format", "sparring.spec"
OBSERVATION = "observation"  # the input's name
CLASSIC_WEIGHTS = "classic.weight"


class Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    game: str
    network: NetworkConfig  # with the patterns that it reads, and never a module's name
    inputs: int = INPUTS_VERSION
    levels: Levels | None = None
    abstraction: AbstractionConfig | None = None  # of a table

    @classmethod
    def of(cls, encoding: Encoding, network: NetworkConfig) -> Self:
        resolved = {"patterns": encoding.patterns or None, "module": None}
        return cls(game=encoding.game.id, network=network.model_copy(update=resolved))

    @property
    def is_classic(self) -> bool:
        return self.network.kind in ("linear", "value")

    @property
    def is_table(self) -> bool:
        return self.network.kind == "table"

    @property
    def is_network(self) -> bool:
        return not (self.is_classic or self.is_table)

    @property
    def is_dense(self) -> bool:
        """Whether it is the pattern network, with or without patterns."""
        return self.network.architecture.is_dense

    @property
    def is_sparse(self) -> bool:
        return self.network.kind == "sparse"

    def metadata(self) -> dict[str, str]:
        fields = self.model_dump(mode="json", exclude_none=True)
        if self.abstraction:  # in which null has a meaning of its own
            fields["abstraction"] = self.abstraction.model_dump()
        return {FORMAT_KEY: str(MODEL_FORMAT), SPEC_KEY: to_json(fields).decode()}
