// A game is an array of positions. Each has the `moves` that led to it, passes included, and its
// `board`, `mover`, `legal` actions and `margin`. The judge adds `appraisals` later, best first.

export const isOver = (position) => position.legal.length === 0;
export const lastAction = (position) => position.moves.at(-1);

export class Rules {
  constructor(game, ask) {
    this.game = game;
    this.ask = ask;
    this.sides = game.sides.map((side) => side[0].toUpperCase() + side.slice(1));
  }

  // The cell on which this action puts a stone. Where a column is one action, the stone falls.
  landing(position, action) {
    return this.game.cell_actions.findLastIndex((each, cell) => each === action && !position.board[cell]);
  }

  name(action) {
    return this.game.action_names[action];
  }

  // Without passes, as in a transcript.
  written(position) {
    return position.moves.filter((action) => action !== this.game.pass_action);
  }

  mustPass(position) {
    return position.legal.includes(this.game.pass_action);
  }

  async at(moves) {
    return { moves, ...(await this.ask("position", { moves })) };
  }

  // Every position on the way.
  lineOf(moves) {
    return Promise.all(Array.from({ length: moves.length + 1 }, (_, ply) => this.at(moves.slice(0, ply))));
  }

  after(position, action) {
    return this.at([...position.moves, action]);
  }

  transcript(line) {
    return this.written(line.at(-1)).map((action) => this.name(action)).join("");
  }

  // One game in any case, with or without separators, numbers, passes, tags, comments and a title.
  async read(text) {
    const names = [...this.game.action_names, "pa", "ps"].sort((a, b) => b.length - a.length).join("|");
    const ggf = [...text.matchAll(/\b[BW]\[(\w+)/g)].map((found) => found[1]);
    const plain = ggf.length ? ggf.join(" ") : text.replace(/\[[^\]]*\]|\{[^}]*\}|\([^()]*\)/g, " ");
    const mayBeMoves = (word) => /\D/.test(word) || (word && /^\d$/.test(this.name(0)));
    const words = plain.toLowerCase().split(/[^\p{L}\d]+/u).filter(mayBeMoves);
    const { legal } = await this.at([]);
    const opening = new RegExp(`^(${legal.map((action) => this.name(action)).join("|")})`);
    const first = Math.max(0, words.findIndex((word) => opening.test(word)));
    // Where any move opens, the moves after a slip would pass for a game.
    const slip = first === 1 && /^[a-z]\d/.test(words[0]) && legal.length === this.game.action_names.length;
    const written = words.slice(slip ? 0 : first).join(" ");
    const line = [await this.at([])];
    const extend = async (action) => line.push(await this.after(line.at(-1), action));
    for (const token of written.match(new RegExp(`${names}|\\S+`, "g")) ?? []) {
      if (/^(pass|pa|ps)$/.test(token)) continue;
      if (this.mustPass(line.at(-1))) await extend(this.game.pass_action);
      const action = this.game.action_names.indexOf(token);
      if (!line.at(-1).legal.includes(action)) {
        const number = this.written(line.at(-1)).length + 1;
        const why = action < 0 ? "is not a move" : "is illegal";
        throw new Error(`Move ${number}, ${token.slice(0, 20)}, ${why}.`);
      }
      await extend(action);
    }
    return line;
  }
}
