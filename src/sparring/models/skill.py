"""A model fitted to people's games takes their skill as an input, and names levels of it."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

SKILL = "skill"  # the input's name
MAX_LEVELS = 32


class Level(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    skill: float
    temperature: Annotated[float, Field(ge=0.01)] = 1
    fitted: bool = True  # to a band of people, and not extrapolated below the weakest


class Levels(BaseModel):
    """Weakest first, and numbered from 1. The default level has a skill of 0."""

    model_config = ConfigDict(frozen=True)

    levels: Annotated[tuple[Level, ...], Field(max_length=MAX_LEVELS)]
    default: int

    @model_validator(mode="after")
    def _has_its_default(self) -> Self:
        if self.default not in self.numbers:
            raise ValueError("the default is not one of the levels")
        return self

    @property
    def numbers(self) -> range:
        return range(1, len(self.levels) + 1)

    def __getitem__(self, number: int) -> Level:
        return self.levels[number - 1]
