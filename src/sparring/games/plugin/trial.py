"""Plays a newly compiled header, to see if it crashes: `python -m ...trial LIBRARY`.

Its Source comes on standard input, and any GameError is left beside the library.
"""

import pickle
import sys
from pathlib import Path

from sparring.errors import GameError
from sparring.games.plugin.conformance import QUICK_PLIES, examine
from sparring.games.plugin.header import FAULT_SUFFIX, HeaderGame

if __name__ == "__main__":
    library = Path(sys.argv[1])
    try:
        examine(HeaderGame(library, pickle.load(sys.stdin.buffer)), QUICK_PLIES)
    except GameError as error:
        library.with_suffix(FAULT_SUFFIX).write_bytes(pickle.dumps(error))
