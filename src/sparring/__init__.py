"""Sparring: AlphaZero-style self-play training for board games.

The names in `__all__` are the whole public API. __init__.pyi lists them, and they load on first
use, so that playing a match does not wait for Ray.
"""

import os

import lazy_loader

# ONNX Runtime reports usage to its makers unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    return _load(name)
