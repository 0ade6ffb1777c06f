// The view of a game in which each move puts down a stone. A layout has the cells, with 1 for player 0's stones and -1
// for player 1's. A `start` has them as X, O and -, and then the side to move.
import { GridBoard, buildGrid } from "./board.js";
import { Rules as AnyRules, isOver } from "./line.js";

const diagram = (stones, mover) => stones.map((stone) => "O-X"[stone + 1]).join("") + "XO"[mover];

export class Rules extends AnyRules {
  stones({ layout }) {
    return layout.slice(0, this.game.cell_names.length);
  }

  count(position, player) {
    return this.game.counted ? this.stones(position).filter((stone) => stone === (player ? -1 : 1)).length : "";
  }

  ending(position) {
    const counts = [0, 1].map((player) => this.count(position, player)).sort((a, b) => b - a);
    if (this.game.counted) return `${position.margin ? "" : ","} ${counts.join(" to ")}`;
    return position.margin ? "" : ", with the board full";
  }

  remark(before, after) {
    const flips = this.stones(after).filter((stone, cell) => stone && before.layout[cell] === -stone).length;
    return flips ? ` and flipped ${flips}` : "";
  }

  // Finds the `winning` cells, by taking away each of the winner's stones that the win can do without.
  async complete(position) {
    const { mover, margin, winning } = position;
    if (!isOver(position) || !margin || winning || this.game.counted) return false;
    let kept = this.stones(position).map((stone) => (stone === Math.sign(margin) ? stone : 0));
    for (const cell of [...kept.keys()].filter((each) => kept[each])) {
      if (isOver(await this.at([], diagram(kept.with(cell, 0), mover)))) kept = kept.with(cell, 0);
    }
    position.winning = [...kept.keys()].filter((cell) => kept[cell]);
    return true;
  }
}

export class Board extends GridBoard {
  constructor(...all) {
    super(...all);
    const { game } = this.rules;
    const pick = (cell) => this.onPlay(game.cell_actions[cell], game.cell_names[cell]);
    this.cells = buildGrid(this.root, Array(game.rows).fill(game.columns), pick);
    this.cells.forEach((button, cell) => {
      const name = (button.dataset.cell = game.cell_names[cell]);
      if (cell < game.columns) this.coordinate(button, "file", game.action_names[game.cell_actions[cell]][0]);
      if (cell % game.columns === 0) this.coordinate(button, "rank", name.slice(1));
    });
  }

  show({ position, before, legal, playable, hints, next }) {
    const { cell_actions: actions, cell_names: names } = this.rules.game;
    this.cells.forEach((button, cell) => {
      const [stone, earlier, action] = [position.layout[cell], before.layout[cell], actions[cell]];
      // Where a column is one action, the stone falls.
      const lands = actions.findLastIndex((each, at) => each === action && !position.layout[at]) === cell;
      const marks = {
        black: stone > 0,
        white: stone < 0,
        last: stone && !earlier,
        winning: position.winning?.includes(cell),
        flipped: stone && earlier === -stone,
        legal: lands && legal.includes(action),
        next: lands && action === next,
      };
      const hint = lands ? hints.find((each) => each.action === action) : undefined;
      this.mark(button, { name: [names[cell], !stone && "empty"], marks, hint, hints, usable: playable && legal.includes(action) });
    });
  }
}
