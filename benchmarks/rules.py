"""The rules of Go and chess against other programs', in random games.

python benchmarks/rules.py go|chess [--games 10000]
"""

from collections import Counter

import chess
import numpy as np
import pyspiel
import typer

from sparring.games import get_game

THOROUGH = 0.03  # the share of positions in which every move's SAN is compared, and the FEN

Key = tuple[int, int, int]
_KEYS: dict[tuple[bool, int], Key] = {}  # by the mover and the action


def go_game(rng: np.random.Generator, size: int = 9) -> Counter[str]:
    """OpenSpiel allows a move that repeats a position, and then ends the game as a draw. So each
    move that only it allows is played there, and must bring back stones that this game has had.
    """
    ours, found = get_game(f"go(size={size})"), Counter[str]()
    other = pyspiel.load_game("go", {"board_size": size, "max_game_length": 4 * size**2})
    state, theirs = ours.start(1), other.new_initial_state()

    def stones(of: pyspiel.State) -> tuple[int, ...]:
        black, white = np.reshape(of.observation_tensor(0), (4, -1))[:2]
        return tuple((black - white).astype(int).tolist())

    seen = {stones(theirs)}
    while not (ours.over(state)[0] or theirs.is_terminal()):
        own, given = ours.options(state)[1].tolist(), theirs.legal_actions()
        repeats = [stones(theirs.child(action)) in seen for action in {*given} - {*own}]
        found.update(positions=1, superkos=sum(repeats))
        found["differences"] += not (all(repeats) and {*own} <= {*given})
        action = own[rng.integers(len(own))]
        state = ours.play(state, [action])
        theirs.apply_action(action)
        now = ours.setup(state).stones
        found["differences"] += action != ours.cells and now in seen
        seen.add(now)
    # OpenSpiel gives only the winner, so it is asked with a komi on either side of this lead.
    area, history = int(ours.ownership(state).sum()), theirs.history()
    winners = []
    for komi in (area - 0.5, area + 0.5):
        again = pyspiel.load_game("go", other.get_parameters() | {"komi": komi}).new_initial_state()
        for action in history:
            again.apply_action(action)
        winners.append(again.returns()[0])
    found["differences"] += (winners, stones(theirs)) != ([1, -1], ours.setup(state).stones)
    found["differences"] += theirs.returns()[0] != ours.returns(state)[0, 0]
    return found


def chess_game(rng: np.random.Generator) -> Counter[str]:
    """python-chess leaves a third repetition and fifty moves to be claimed, and here they are."""
    ours, found = get_game("chess"), Counter[str]()
    state, board = ours.start(1), chess.Board()
    while True:
        outcome = board.outcome()
        claims = {"fifty_moves": board.is_fifty_moves(), "repetition": board.is_repetition()}
        ending = outcome.termination.name.lower() if outcome else max(claims, key=claims.get)
        if outcome or claims[ending]:
            lead = {True: 1, False: -1, None: 0}[outcome.winner if outcome else None]
            found["differences"] += (ours.over(state)[0], ours.returns(state)[0, 0]) != (True, lead)
            return found + Counter([ending])
        actions, given = ours.options(state)[1].tolist(), {_key(m): m for m in board.legal_moves}
        for action in (each for each in actions if (board.turn, each) not in _KEYS):
            _KEYS[board.turn, action] = _key(chess.Move.from_uci(ours.action_name(state, action)))
        own = {_KEYS[board.turn, action]: action for action in actions}
        found["positions"] += 1
        if own.keys() != given.keys():
            return found + Counter(["differences"])
        if rng.random() < THOROUGH:
            names = {name for name, _ in ours.written_turns(state)}
            found["differences"] += names != set(map(board.san, given.values()))
            found["differences"] += ours.notation(state) != board.fen()
        key = list(own)[rng.integers(len(own))]
        found["differences"] += ours.write([own[key]], state) != [board.san_and_push(given[key])]
        state = ours.play(state, [own[key]])


def _key(move: chess.Move) -> Key:
    """One action is a promotion to a queen, or the same step by another piece."""
    return move.from_square, move.to_square, move.promotion or chess.QUEEN


def main(game: str, games: int = 10_000) -> None:
    rng, play = np.random.default_rng(0), {"go": go_game, "chess": chess_game}[game]
    found = sum((play(rng) for _ in range(games)), Counter[str]())
    print(f"{found.pop('differences', 0)} differences in {games:,} games: {dict(found)}")


if __name__ == "__main__":
    typer.run(main)
