"""Another program reads each format that a match is saved in: its players, moves and results."""

import re
import subprocess
from collections import Counter

import chess.pgn
import pyspiel
import pytest
from sgfmill import sgf, sgf_grammar

import sparring
from sparring.evaluator.saving import SavedGames
from sparring.games import get_game
from sparring.games.records import read_records
from sparring.games.records.played import Played
from sparring.games.transcripts import follow, parse_moves

GAMES = 4


def saved(folder, game, strong):
    """The file, and the number of games that each player won."""
    path = folder / f"games{get_game(game).format.suffix}"
    result = sparring.match(strong, "random", game=game, games=GAMES, save=path)
    assert result.wins != result.losses  # or else swapped players would pass
    return path, Counter({strong: result.wins, "random": result.losses, None: result.draws})


def winner(names, lead):
    return names[int(lead < 0)] if lead else None


def ask(command, lines, folder):
    text = "".join(f"{line}\n" for line in lines)
    options = {"cwd": folder, "env": {"HOME": str(folder)}, "timeout": 60, "check": True}
    return subprocess.run(command, input=text, text=True, capture_output=True, **options).stdout


def test_python_chess_reads_pgn(tmp_path):
    path, wins = saved(tmp_path, "chess", "alphabeta:depth=2")
    with path.open() as file:
        for game in iter(lambda: chess.pgn.read_game(file), None):
            tags = game.headers
            assert (game.errors, game.end().board().result(claim_draw=True)) == ([], tags["Result"])
            wins[{"1-0": tags["White"], "0-1": tags["Black"]}.get(tags["Result"])] -= 1
    assert not any(wins.values())


def test_pydraughts_reads_pdn(tmp_path, referee):
    draughts, pdn = referee("draughts"), referee("draughts.PDN")
    path, wins = saved(tmp_path, "checkers", "alphabeta:depth=4")
    for game in pdn.PDNReader(filename=path).games:
        board = draughts.Board(game.variant)
        for move in game.moves:
            board.push(draughts.Move(board, pdn_move=move))
        colour = {draughts.BLACK: "Black", draughts.WHITE: "White"}[board.winner()]
        assert game.tags["Result"] == game.game_ending == {"Black": "1-0", "White": "0-1"}[colour]
        wins[game.tags[colour]] -= 1
    assert not any(wins.values())


def test_open_spiel_replays_the_sgf_of_hex(tmp_path):
    path, wins = saved(tmp_path, "hex", "greedy")
    for tree in sgf_grammar.parse_sgf_collection(path.read_bytes()):
        root, *nodes = ({k: v.decode() for k, (v,) in node.items()} for node in tree.sequence)
        state = pyspiel.load_game("hex", {"board_size": int(root["SZ"])}).new_initial_state()
        for node in nodes:
            state.apply_action(state.string_to_action(node["BW"[state.current_player()]]))
        assert root["RE"] == winner(["B+", "W+"], state.returns()[0])
        wins[root[f"P{root['RE'][0]}"]] -= 1
    assert not any(wins.values())


def test_open_spiel_replays_transcripts(tmp_path):
    path, wins = saved(tmp_path, "connect4", "blocker")
    for *names, result, moves in re.findall(
        r"# (\S+) against (\S+): (\S+), book \d+\n(.*)", path.read_text()
    ):
        state = pyspiel.load_game("connect_four").new_initial_state()
        for column in moves:
            state.apply_action(int(column) - 1)
        assert result == (winner(["1-0", "0-1"], state.returns()[0]) or "1/2-1/2")
        wins[winner(names, state.returns()[0])] -= 1
    assert not any(wins.values())


def test_rhino_replays_ggf(tmp_path, need):
    path, wins = saved(tmp_path, "othello", "club")
    for line in path.read_text().splitlines():
        tags = dict(pairs := re.findall(r"([A-Z]+)\[(.*?)\]", line))
        moves = [f"play {key} {move}" for key, move in pairs if len(key) == 1 and move != "PA"]
        said = ask([need("gtp-rhino")], [*moves, "final_score", "quit"], tmp_path)
        lead = float(tags["RE"])
        assert "?" not in said
        assert f"= {winner('BW', lead)}+{abs(lead):g}\n" in said
        wins[winner([tags["PB"], tags["PW"]], lead)] -= 1
    assert not any(wins.values())


@pytest.mark.slow
def test_gnu_go_loads_sgf_and_counts_it_the_same(tmp_path, need):
    path, wins = saved(tmp_path, "go", "rave:sims=100")
    for line in path.read_bytes().splitlines():
        (tmp_path / "one.sgf").write_bytes(line)
        command = [need("gnugo"), "--mode", "gtp", "--chinese-rules"]
        game = sgf.Sgf_game.from_bytes(line)
        said = ask(command, ["loadsgf one.sgf", "final_score"], tmp_path)
        assert said.split()[-1] == game.get_root().get("RE")
        wins[game.get_player_name(game.get_winner())] -= 1
    assert not any(wins.values())


def in_gnubg(need, path):
    """Each game's winner and points by GNU Backgammon, and what it says of the session."""
    lines = ["set jacoby off", f"import mat {path.name}", "show score", "save match theirs.sgf"]
    said = ask([need("gnubg"), "--tty", "--quiet", "--no-rc"], lines, path.parent)
    assert not re.search("(?i)warning|invalid|unrecogni|illegal", said)
    found = []
    for tree in sgf_grammar.parse_sgf_collection((path.parent / "theirs.sgf").read_bytes()):
        root = {key: values[0].decode() for key, values in tree.sequence[0].items()}
        found.append((root[f"P{root['RE'][0]}"], int(root["RE"][2])))
    game = get_game("backgammon")
    ours, theirs = (
        [game.notation(follow(game, each.moves).states[-1:]) for each in read_records(game, file)]
        for file in (path, path.parent / "theirs.sgf")
    )
    assert ours == theirs
    (path.parent / "theirs.sgf").unlink()
    return found, said


@pytest.mark.slow
def test_gnu_backgammon_credits_each_player_with_its_own_games(tmp_path, need):
    path = tmp_path / "games.mat"
    result = sparring.match("builtin:depth=1", "random", game="backgammon", games=12, save=path)
    games, said = in_gnubg(need, path)
    assert [name for name, _ in games] == ["builtin depth=1"] * result.wins
    assert sum(points for _, points in games) == round(12 * result.points) > 12
    assert f"builtin depth=1 {round(12 * result.points)}, random 0" in said


@pytest.mark.slow
def test_gnu_backgammon_reads_each_pair_of_a_resumed_tournament(tmp_path, need):
    players, path = ["safe", "hitter", "builtin"], tmp_path / "all.mat"
    for games in (2, 4):
        sparring.tournament(*players, game="backgammon", games=games, save=path, jobs=1)
    ours = [
        (each.white if each.margin > 0 else each.black, abs(each.margin))
        for each in read_records(get_game("backgammon"), path)
    ]
    files = [tmp_path / "all.mat.pairs" / f"{pair}.mat" for pair in ("1-2", "1-3", "2-3")]
    assert Counter(game for file in files for game in in_gnubg(need, file)[0]) == Counter(ours)
    assert len(ours) == 12
    said = ask([need("gnubg"), "--tty", "--quiet", "--no-rc"], ["import mat all.mat"], tmp_path)
    assert "Position ID" not in said


def test_a_player_keeps_its_column_and_its_points_in_a_mat_file(tmp_path):
    game = get_game("backgammon")
    file = SavedGames(tmp_path / "a.mat", game, ["Ann", "Bo"], None)
    for sides, margin in (((0, 1), 2), ((1, 0), -1), ((1, 0), 3), ((0, 1), 1)):
        file.add(sides, Played(parse_moves(game, "31: 8/5 6/5"), margin, "resignation"))
    scores = re.findall(r"Ann : (\d) +Bo : (\d)", file.path.read_text())
    assert scores == [("0", "0"), ("2", "0"), ("3", "0"), ("3", "3")]
    records = [(each.white, each.margin) for each in read_records(game, file.path)]
    assert records == [("Ann", 2), ("Bo", -1), ("Bo", 3), ("Ann", 1)]


def test_a_turn_that_the_clock_cut_short_is_left_out(tmp_path):
    game = get_game("backgammon")
    file = SavedGames(tmp_path / "a.mat", game, ["Ann", "Bo"], None)
    file.add((0, 1), Played(parse_moves(game, "31: 8/5 6/5 62: 24/18 13/11")[:-1], 1, "time"))
    assert [each.moves for each in read_records(game, file.path)] == [("31", "8/5 6/5", "62")]
