"""Games that hide something, with OpenSpiel as the referee and the peer.

python benchmarks/hidden.py referee RUN             each checkpoint's exploitability, by OpenSpiel
python benchmarks/hidden.py deep-cfr GAME MINUTES   OpenSpiel's Deep CFR on one core; needs dm-tree
python benchmarks/hidden.py ismcts GAME DEALS       our ismcts among OpenSpiel's C++ bots
"""

import sys
import time
from typing import Any

import numpy as np
import pyspiel

import sparring
from sparring.games import get_game
from sparring.play.players.spec import open_player
from sparring.run.folder import RunFolder

SIMULATIONS = 1000
EXPLORATION = 0.25  # for OpenSpiel's bot, as a share of the range of the returns


def referee(run: str) -> None:
    folder = RunFolder.existing(run)
    game = get_game(folder.config().game)
    spiel = game.raw(game.start(1)).get_game()
    states, met = game.start(1), {}
    while len(states):
        for state in states[game.legal(states).any(axis=1), None]:
            met.setdefault(game.raw(state).information_state_string(), state)
        rows, actions = game.options(states)
        states = game.play(states[rows], actions)
    states = np.concatenate([*met.values()])
    for number in folder.checkpoints.numbers():
        chances = open_player(f"{run}@{number}", game).chances(states).astype(float)
        table = {
            name: [(action, row[action] / row.sum()) for action in np.flatnonzero(legal).tolist()]
            for name, row, legal in zip(met, chances, game.legal(states), strict=True)
        }
        total = pyspiel.nash_conv(spiel, table)
        seconds = folder.checkpoints.manifest(number).seconds_trained
        print(f"{seconds:4.0f} s: exploitability {total / game.players:.4f}, NashConv {total:.4f}")


def deep_cfr(name: str, minutes: str) -> None:
    """With the settings that its example recommends. Its last fit is not counted in the time."""
    import torch
    from open_spiel.python import policy
    from open_spiel.python.algorithms import exploitability
    from open_spiel.python.pytorch.deep_cfr import DeepCFRSolver

    torch.set_num_threads(1)
    game, layers, batch = pyspiel.load_game(name), (64, 64, 64), 2048
    solver = DeepCFRSolver(game, layers, layers, 1, 1500, 1e-3, batch, batch, 10**6, 1, 750)
    started, iterations = time.process_time(), 0
    while time.process_time() - started < 60 * float(minutes):
        solver.solve()
        iterations += 1
    seconds = time.process_time() - started
    solver._policy_network_train_steps = 5000
    solver._reinitialize_policy_network()
    solver._learn_strategy_network()
    found = policy.tabular_policy_from_callable(game, solver.action_probabilities)
    gap = exploitability.exploitability(game, found)
    print(f"{seconds:.0f} CPU s, {iterations} iterations: exploitability {gap:.4f}")


def ismcts(name: str, deals: str) -> None:
    """Our bot takes each seat of each deal. Both are timed in the positions that ours meets."""
    game = sparring.load_game(f"openspiel:{name}")
    spiel = game.start().raw.get_game()
    weight = EXPLORATION * (spiel.max_utility() - spiel.min_utility())
    most_visits = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    theirs = pyspiel.ISMCTSBot(0, rollouts, weight, SIMULATIONS, -1, most_visits, False, False)
    ours, seconds = sparring.load_player(f"ismcts:sims={SIMULATIONS}", game), np.zeros(2)

    def lead(deal: int, seat: int) -> float:
        state: Any = game.start()
        rng = np.random.default_rng(deal)
        while (mover := state.mover) is not None:
            raw = state.raw
            if mover == "chance":
                outcomes, chances = zip(*raw.chance_outcomes(), strict=True)
                state = state.play(int(rng.choice(outcomes, p=chances)))
                continue
            started = time.process_time()
            move = theirs.step(raw)
            if mover == seat and len(raw.legal_actions()) > 1:
                between = time.process_time()
                move = ours.choose(state)
                seconds[:] += time.process_time() - between, between - started
            state = state.play(move)
        returns = state.raw.returns()
        return float(returns[seat] - np.mean(np.delete(returns, seat)))

    leads = [np.mean([lead(deal, s) for s in range(game.players)]) for deal in range(int(deals))]
    half = 1.96 * np.std(leads, ddof=1) / len(leads) ** 0.5
    print(f"our lead: {np.mean(leads):+.2f} +- {half:.2f} a game")
    print(f"our time: {seconds[0] / seconds[1]:.2f} of theirs")


if __name__ == "__main__":
    {"referee": referee, "deep-cfr": deep_cfr, "ismcts": ismcts}[sys.argv[1]](*sys.argv[2:])
