"""Tries a player's network with no search, where its blind spots show far more often."""

import numpy as np

from sparring.evaluator.audit.findings import Opponent
from sparring.evaluator.audit.survey import FALSE_UPSET_RISK
from sparring.evaluator.audit.table import Table
from sparring.evaluator.ladder.upsets import policy_records
from sparring.evaluator.league import anchors_of
from sparring.evaluator.openings import balanced_openings, draw
from sparring.evaluator.policy_only import policy_schedule
from sparring.play.players.player import Player
from sparring.play.players.spec import open_player

PAIRS = 150  # against each weak bot


def policy_upsets(policy: Player, rng: np.random.Generator) -> tuple[Table, list[Opponent]]:
    """The games, and the upsets among them, the surest first."""
    game, table = policy.game, Table(policy, rng)
    anchors, openings = anchors_of(game), balanced_openings(game)
    if pairs := policy_schedule(anchors, anchors, PAIRS):
        table.play({n: (open_player(n, game), draw(openings, pairs[n], rng)) for n in pairs})
    records = policy_records({name: table.pairing(name) for name in pairs}, anchors)
    return table, [
        Opponent.of(
            table.pairing(name), each.expected, anchors[name], None, True, table.games[name].deals
        )
        for name, each in sorted(records.items(), key=lambda entry: entry[1].chance())
        if each.chance() < FALSE_UPSET_RISK / len(records)
    ]
