"""Reads the lines of the Annual Computer Poker Competition's dealer.

`MATCHSTATE:0:30:cc/r:9s8h|/8c8d5c` has the seat, the hand's number, each round's betting, each
seat's cards if they may be seen, and each round's board.
"""

import re

from sparring.errors import EngineError, UsageError
from sparring.games.core import CHANCE
from sparring.games.game import Game
from sparring.games.holdem.hands import UNKNOWN, cards_in, with_stand_ins
from sparring.games.holdem.limit import Limit
from sparring.games.match_states import LETTERS, MatchState

_CARDS = "(?:[2-9TJQKA][cdhs])*"
_LINE = re.compile(
    rf"MATCHSTATE:(\d):(\d{{1,10}}):((?:[fc/]|r\d*)*):({_CARDS}(?:\|{_CARDS})*)((?:/{_CARDS})*)"
)


def read_match_state(game: Game, limit: Limit, line: str) -> MatchState:
    malformed = EngineError(f"the dealer sent a line that is no match state: {line!r:.200}")
    if not (parts := _LINE.fullmatch(line)):
        raise malformed
    seat, betting = int(parts[1]), parts[3]
    holes, boards = [*map(cards_in, parts[4].split("|"))], [*map(cards_in, parts[5].split("/"))]
    if seat >= len(holes) or not holes[seat] or len(boards) != betting.count("/") + 1:
        raise malformed
    try:
        if len(holes) != game.players:
            raise UsageError(f"it has {len(holes)} players")
        if any(letter.isdigit() for letter in betting):
            raise UsageError("it is no-limit")
        if any(len(hole) not in (0, 2) for hole in holes):
            raise UsageError("a player does not get two cards")
        board = [card for cards in boards for card in cards]
        boards[0] = with_stand_ins([hole or [UNKNOWN] * 2 for hole in holes], board)
        found = _followed(game, MatchState(seat, int(parts[2]), betting, (), game.start(1)), boards)
        end = limit.betting(found.state)
        is_hidden = (not hole and not out for hole, out in zip(holes, end.folded[0], strict=True))
        if end.round[0] == limit.rounds and any(is_hidden):
            raise UsageError("its hand goes on after the last round")
    except UsageError as error:
        raise UsageError(f"the dealer's game is not {game.id}: {error}, in {line:.200}") from None
    return found


def _followed(game: Game, start: MatchState, deals: list[list[int]]) -> MatchState:
    state, moves = start.state, list[int]()
    for cards, letters in zip(deals, start.betting.split("/"), strict=True):
        for card in cards:
            if game.over(state)[0] or game.mover(state)[0] != CHANCE:
                raise UsageError("it deals more cards, or deals them sooner")
            state = game.play(state, [card])
        actions = [*map(LETTERS.index, letters)]
        for action in actions:
            if not game.legal(state)[0, action]:
                raise UsageError("its betting differs")
            state = game.play(state, [action])
        moves += cards + actions
    if not game.over(state)[0] and game.mover(state)[0] == CHANCE:
        raise UsageError("it deals fewer cards")
    return MatchState(start.seat, start.hand, start.betting, tuple(moves), state)
