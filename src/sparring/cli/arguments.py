"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

import typer

Run = Annotated[
    str, typer.Argument(metavar="RUN", help="A run's folder, or its s3:// or gs:// URL.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a config key; may be repeated."),
]
PLAYER_HELP = (
    "builtin; human:level=3; a bot such as greedy, club or alphabeta:depth=4; RUN; "
    "RUN@12:sims=400,solve=16; FILE.onnx; 'gtp:COMMAND', 'uci:COMMAND' or 'nboard:COMMAND'."
)
GAME_HELP = (
    "othello, othello6, connect4, hex, checkers, backgammon, chess, go, go(size=N,komi=K), "
    "blackjack, holdem, holdem(players=3), flop-holdem, openspiel:NAME, "
    "FILE.py[:Class] or FILE.hpp."
)
GameName = Annotated[
    str | None, typer.Option(help=f"{GAME_HELP} [default: a model's own, or othello]")
]
NewGame = Annotated[str | None, typer.Option(help=f"{GAME_HELP} [default: the config's]")]
RunsGame = Annotated[
    str | None, typer.Option(metavar="FILE", help="The run's game, if that is one of your own.")
]
AnyPlayer = Annotated[str, typer.Argument(metavar="[PLAYER]", help=PLAYER_HELP)]
Openings = Annotated[
    Path | None, typer.Option(metavar="FILE", help="One opening a line, such as f5d6c3.")
]
TimeControl = Annotated[
    str | None,
    typer.Option(
        metavar="BASE+INCREMENT", help="Each side's seconds for a game and a move: 60+0.5."
    ),
]
MatchSeed = Annotated[int, typer.Option(help="Seeds the choice of openings and the bots.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON value.")]


def overrides_of(assignments: list[str] | None) -> dict[str, Any]:
    from sparring.config.loading import parse_assignments

    return parse_assignments(assignments or ())
