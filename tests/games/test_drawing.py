import numpy as np
import pytest

from sparring.games import BUILT_IN, get_game, named_game
from sparring.games.drawing import draw
from sparring.games.states import load_game
from sparring.games.transcripts import positions_after


class Fill:
    """Players fill a board of 3 by 4. The state is the cells, in the order they were taken."""

    name, actions = "fill", 12

    def start(self):
        return ()

    def mover(self, state):
        return len(state) % 2

    def legal(self, state):
        return [cell for cell in range(12) if cell not in state] if len(state) < 9 else []

    def after(self, state, action):
        return (*state, action)

    def returns(self, state):
        return 0

    def observe(self, state):
        assert self.legal(state)
        stones = np.zeros(12)
        stones[list(state[::2])], stones[list(state[1::2])] = 1, -1
        return np.array(self.planes(stones.reshape(3, 4), 1 - 2 * self.mover(state)), np.float32)

    def planes(self, stones, sign):
        return [stones == sign, stones == -sign]


def variant(base=Fill, **parts):
    return named_game(type("Variant", (base,), parts))


def shown(game, moves):
    board = draw(game, positions_after(game, [moves])).board
    return board and "/".join("".join(cell or "." for cell in row) for row in board)


def labelled(first, second, empty):
    def board(self, state):
        cells = [(first, second)[state.index(i) % 2] if i in state else empty for i in range(12)]
        return [cells[:4], cells[4:8], cells[8:]]

    return board


def test_declared_planes_are_a_board_whose_colours_stay_put():
    game = variant(pieces=2)
    assert [shown(game, range(count)) for count in (2, 3)] == ["XO../..../....", "XOX./..../...."]
    assert str(draw(game, game.start(1))) == ". . . .\n. . . .\n. . . ."
    assert str(draw(game, positions_after(game, [range(9)]))) == str(tuple(range(9)))


@pytest.mark.parametrize("parts", [{}, {"pieces": 3}, {"pieces": ["pawn", "king"]}])
def test_a_game_that_declares_no_board_is_text(parts):
    game = variant(**parts)
    drawing = draw(game, positions_after(game, [[5]]))
    assert (drawing.board, drawing.text) == (None, "(5,)")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_games_moves_are_marked_on_squares_of_its_diagram(name):
    game = get_game(name)
    for state in game.random_positions(20, np.random.default_rng(0))[:, None]:
        names = {each.name for each in game.diagram(state).squares}
        for move, action in game.move_names(state).items():
            if names and move != "pass":
                assert set() < {*game.squares_of(state, action)} <= names


def test_a_declared_board_is_a_diagram_that_marks_where_a_move_goes():
    game = variant(board=labelled("X", "K", "."))
    state = positions_after(game, [[0, 5]])
    held = [each[1:5] for each in game.diagram(state).squares if each.side or each.piece]
    assert held == [(0, 0, 1, ""), (1, 1, 0, "K")]
    assert game.squares_of(state, 7) == ["row 2, column 4"]


def test_declaring_a_board_keeps_the_games_models():
    assert variant(pieces=2).id == variant().id == variant(pieces=3).id


@pytest.mark.parametrize(
    ("labels", "players"),
    [
        (("X", "O", "#"), [0, 1, "#"]),
        (("W", "B", None), [0, 1, ""]),
        ((1, -1, 0), [0, 1, ""]),
        ((1, 2, 3), ["1", "2", "3"]),
        (("B", "K", "."), ["B", "K", ""]),
    ],
)
def test_only_the_usual_pairs_of_labels_are_discs(labels, players):
    game = variant(board=labelled(*labels), sides=("white", "black"))
    drawing = draw(game, positions_after(game, [[0, 1]]))
    assert [drawing.discs.get(label, label) for label in drawing.cells[:3]] == players


def test_an_openspiel_game_is_its_own_text_without_colours():
    game = get_game("openspiel:havannah(ansi_color_output=True,board_size=3)")
    drawing = draw(game, state := positions_after(game, [[0]]))
    assert "\x1b" in game.text(state)
    assert (drawing.board, "\x1b" in drawing.text) == (None, False)
    assert drawing.text != draw(game, game.start(1)).text


def test_a_header_that_cannot_show_itself_gives_its_observation(tmp_path, need):
    need("c++")
    (path := tmp_path / "race.hpp").write_text("""#include <array>
#include <vector>
struct Race {
  static constexpr const char* kName = "race";
  static constexpr int kActions = 2;
  static constexpr std::array kShape = {2};
  int sum = 0, turn = 0;
  int mover() const { return turn; }
  std::vector<int> legal() const { return sum < 4 ? std::vector{0, 1} : std::vector<int>{}; }
  Race after(int action) const { return {sum + action + 1, 1 - turn}; }
  double returns() const { return turn ? 1 : -1; }
  void observe(float* out) const { out[0] = sum, out[1] = turn; }
};""")
    state = load_game(path).start().play(1)
    assert str(state).endswith("The mover observes:\n2 1")
    assert str(state.play(1)).endswith("Its actions so far: 1 1")
