// The rules of a bundled game, whose turns may take several actions. Its positions have more than line.js lists:
//   mover     -1 where dice decide, and `legal` is then their outcomes
//   names     of the `legal` actions
//   written   the same as people write them, each as a turn by itself
//   layout    the position as numbers, which its board knows how to read
//   midTurn   whether the turn that led here needs more actions
//   said      that turn so far, or that roll, as people write it
//   meant     the actions of each turn that the request's `written` could be
import { Rules, isRoll } from "./line.js";

const PASS = "pass";
const isRollName = (name) => /^\d\d$/.test(name);

export class BundledRules extends Rules {
  keepsDice = true;

  // `board` is the game's own module: its `Board`, each side's `count`, and how to `split` a text into turns.
  // That may give nothing, and leave the text to the server.
  constructor(catalog, ask, board) {
    super(catalog, ask);
    Object.assign(this, { startTag: "FEN", served: catalog.thinks === "server" }, board);
  }

  name(action, position) {
    return position.names[position.legal.indexOf(action)];
  }

  mustPass(position) {
    return position.names[0] === PASS;
  }

  async read(text) {
    const found = this.split?.(text);
    if (found || !this.served) return found ?? { problem: "only `sparring play` can start from a FEN" };
    return this.ask("read", { text });
  }

  async at(moves, start = null) {
    const position = await this.ask("position", { moves, start });
    return { moves, start, board: [], returns: position.margin, ...position };
  }

  transcript(line) {
    const ends = line.filter((position, ply) => ply && (!position.midTurn || ply === line.length - 1));
    const start = line[0].start ? [`[${this.startTag} "${line[0].start}"]`] : [];
    return [...start, ...ends.map(({ said }) => (isRollName(said) ? `${said}:` : said))].join(" ");
  }

  async follow(names, start = null) {
    let [moves, made] = [[], 0];
    for (const written of names) {
      let position = await this.ask("position", { moves, start, written });
      if (this.mustPass(position) && isRollName(written)) {
        moves = [...moves, ...position.legal];
        position = await this.ask("position", { moves, start, written });
      }
      if (position.meant.length !== 1) {
        const why = position.meant.length ? "ambiguous" : `illegal${position.legal.length ? "" : ": the game is over"}`;
        return { problem: `move ${made + 1}, ${written.slice(0, 40)}, is ${why}` };
      }
      made += !isRoll(position) && !this.mustPass(position);
      moves = [...moves, ...position.meant[0]];
    }
    return { line: await this.lineOf(moves, start) };
  }
}
