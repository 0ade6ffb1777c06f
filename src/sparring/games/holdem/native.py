"""The build of native/games/holdem/bindings.cpp that suits this CPU."""

from typing import TYPE_CHECKING

from sparring.games.core import own_module

if TYPE_CHECKING:
    import sparring._holdem as native
else:
    native = own_module("holdem")

__all__ = ["native"]
