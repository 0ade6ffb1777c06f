// A game is an array of positions. Each has the `moves` that led to it, passes included, and its
// `board`, `mover`, `legal` actions and `margin`. The judge adds `appraisals` later, best first.

export const COLOURS = ["Black", "White"];
export const isOver = (position) => position.legal.length === 0;
export const lastAction = (position) => position.moves.at(-1);

export class Rules {
  constructor(game, ask) {
    this.game = game;
    this.ask = ask;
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

  after(position, action) {
    return this.at([...position.moves, action]);
  }

  transcript(line) {
    return this.written(line.at(-1)).map((action) => this.name(action)).join("");
  }

  // In any case, with or without separators, move numbers and passes.
  async read(text) {
    const names = [...this.game.action_names].sort((a, b) => b.length - a.length);
    const tokens = new RegExp(`\\b\\d+\\.|${names.join("|")}|pa|ps|[^\\s,;.-]+`, "g");
    const line = [await this.at([])];
    const extend = async (action) => line.push(await this.after(line.at(-1), action));
    for (const token of text.toLowerCase().replace(/\[[^\]]*\]/g, " ").match(tokens) ?? []) {
      if (/^(\d+\.|pass|pa|ps)$/.test(token)) continue;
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
