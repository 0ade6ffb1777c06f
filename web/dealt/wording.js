// The page's words for a game that the server keeps. A game's view may export its own subclass.
import { CHANCE } from "../line.js";
import { YOU } from "../session.js";

const UNSEEN = "hidden";

// To four figures, with its sign.
export const signed = (score) => `${score > 0 ? "+" : ""}${Number(score.toPrecision(Math.max(4, `${Math.round(score)}`.length)))}`.replace("-", "\u2212");
export const rounded = (value) => signed(Number(value.toFixed(2)));
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

export class Wording {
  constructor(session) {
    this.session = session;
  }

  nameOf(player) {
    const { game, names, rules } = this.session;
    if (player === CHANCE) return "Chance";
    return game.names || player === game.seat ? names[player] : rules.sides[player];
  }

  // The news of a frame, but with chance's outcomes in a row as one.
  events({ news }) {
    const groups = [];
    for (const { mover, name } of news) {
      if (mover === CHANCE && groups.at(-1)?.mover === CHANCE) groups.at(-1).name += `, ${name ?? UNSEEN}`;
      else groups.push({ mover, name: mover === CHANCE ? (name ?? UNSEEN) : name });
    }
    return groups;
  }

  // One of those, in the list of moves and as a sentence.
  listed({ mover, name }) {
    return `${this.nameOf(mover)}: ${name ?? UNSEEN}`;
  }

  told(event) {
    const { mover, name } = event;
    if (mover === CHANCE) return `${this.listed(event)}.`;
    return `${this.nameOf(mover)} ${name === null ? "made a hidden move" : this.played(name, mover)}.`;
  }

  played(name) {
    return `played ${name}`;
  }

  waiting() {
    const { game, shown } = this.session;
    return game.is_secret ? "The others are to move." : `${this.nameOf(shown.mover)} is thinking\u2026`;
  }

  // What a screen reader adds at the person's turn.
  offer() {
    return `Your moves: ${this.session.shown.names.join(", ")}.`;
  }

  ending() {
    return `Game over: ${this.result()}.`;
  }

  result() {
    const { returns, names, seat } = this.session.game;
    return names ? returns.map((score, player) => `${this.nameOf(player)} ${signed(score)}`).join(", ") : `${YOU} scored ${signed(returns[seat])}`;
  }

  total(sum, games) {
    return `Your total: ${rounded(sum)} in ${counted(games, "game")}${games > 1 ? `, or ${rounded(sum / games)} a game` : ""}.`;
  }
}
