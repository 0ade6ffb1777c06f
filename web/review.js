// What the judge's appraisals say about a game. They are reconciled from its end backwards: a move is worth what the
// position after it shows, and a position is worth its best move. So no figure contradicts the next one, and a
// sacrifice that the judge could not see through gets the value that it turned out to have.
import { isChoice, isOver, isRoll, lastAction } from "./line.js";
import { turnsOf } from "./turns.js";

const MOST_SECOND_LOOKS = 5; // at the other moves of a position, before the one played there is blamed

const signed = (margin) => (margin > 0 ? `+${margin}` : `${margin}`.replace("-", "\u2212"));
const seenBy = (mover, value) => (mover ? 0 - value : value);

// The chance of winning, or in a game of points the equity.
export const outlook = (value, game) => (game.in_points ? signed(value.toFixed(2)) : `${Math.round(50 * (1 + value))}%`);

// The final lead where that is known and people count it, and otherwise the chance of winning. In a mixed strategy it
// is the move's `share`.
export function figure({ value, margin, share = null }, game) {
  if (share !== null) return `${Math.round(100 * share)}%`;
  return margin === null || !game.counted ? outlook(value, game) : signed(margin);
}

// Whether this is the first of `hints`, or as good.
export const isBest = (hint, hints) => hint.value === hints[0].value && hint.margin === hints[0].margin;

export class Review {
  #next; // the position that followed each one in the game
  #ranked = new Map();

  // The first `opening` plies were given to the players. A turning point loses `loss`, and `most` are named,
  // or more if they lose `decisive`.
  constructor(line, rules, opening, { loss, most, decisive }) {
    Object.assign(this, { line, rules, opening, turns: turnsOf(line, rules) });
    this.#next = new Map(line.map((position, ply) => [position, line[ply + 1]]));
    // For player 0, from -1 to 1 or in points, and undefined until they have been judged.
    this.values = line.toReversed().map((position) => this.#value(position)).reverse();
    // What the dice bring is luck, so the position before them keeps the value of the move that led to it.
    line.forEach((position, ply) => {
      const played = ply && isRoll(position) && this.#played(ply - 1);
      if (played) this.values[ply] = seenBy(line[ply - 1].mover, played.value);
    });
    this.unjudged = line.filter((position) => isChoice(position) && !position.appraisals).length;
    this.turningPoints = this.turns
      .map((turn) => this.verdict(turn))
      .filter((found) => found?.loss >= loss)
      .sort((a, b) => b.loss - a.loss)
      .filter((found, rank) => rank < most || found.loss >= decisive)
      .sort((a, b) => a.turn.first - b.turn.first);
  }

  get isComplete() {
    return !this.unjudged && !this.doubt;
  }

  // What the judge has yet to look at before the turning points stand: a `position`, or what `action` leads to there.
  get doubt() {
    return this.turningPoints.map(({ turn }) => this.#better(turn, true)).find(({ position }) => position);
  }

  // The same, before a turn can be explained.
  doubtAbout(turn) {
    return [this.verdict(turn) && this.#better(turn, false)].find((found) => found?.position);
  }

  // The turn that is played from line[ply], or that is under way there.
  turnAt(ply) {
    return this.turns.find(({ end }) => end > ply);
  }

  // A position's appraisals, best first. The move played comes before any that is only as good.
  hints(position) {
    if (!position.appraisals) return [];
    if (!this.#ranked.has(position)) this.#ranked.set(position, this.#reconciled(position));
    return this.#ranked.get(position);
  }

  // A whole turn beside the best one, once every position has been judged.
  verdict(turn) {
    if (this.unjudged || turn.first < this.opening || turn.first === turn.end) return null;
    const [[best], played] = [this.hints(this.line[turn.first]), this.#played(turn.end - 1)];
    if (!played) return null;
    const discs = best.margin === null || played.margin === null ? 0 : best.margin - played.margin;
    return { turn, played, best, loss: best.value - played.value, discs };
  }

  // As in "played 8. g2 (20%) instead of c4 (71%)".
  explain(turn) {
    const [move, found, { game }] = [`played ${turn.label}`, this.verdict(turn), this.rules];
    if (turn.first < this.opening) return `${move}, from the given opening`;
    if (!found) return move;
    const [high, low] = [found.best, found.played].map((each) => (found.discs && game.counted ? signed(each.margin) : outlook(each.value, game)));
    const { name } = this.#better(turn, false);
    if (high === low || name === this.line[turn.end].said) return `${move} (${low}), as good as any`;
    return name ? `${move} (${low}) instead of ${name} (${high})` : `${move} (${low})`;
  }

  #after(position, action) {
    const next = this.#next.get(position);
    return next && lastAction(next) === action ? next : position.branches?.get(action);
  }

  #played(ply) {
    return this.hints(this.line[ply]).find(({ action }) => action === lastAction(this.line[ply + 1]));
  }

  #value(position) {
    if (isOver(position)) return this.rules.game.in_points ? position.returns : position.result;
    return position.appraisals && seenBy(position.mover, this.hints(position)[0].value);
  }

  #reconciled(position) {
    const next = this.#next.get(position);
    const played = next && lastAction(next);
    // The judge leaves out a move that only people's rules allow, such as the retaking of a ko.
    const missing = next && !position.appraisals.some(({ action }) => action === played) ? [{ action: played, margin: null }] : [];
    return [...position.appraisals, ...missing]
      .map((each) => {
        const after = this.#after(position, each.action);
        const value = after && (after === next || after.appraisals) ? this.#value(after) : undefined;
        return value === undefined ? each : { ...each, value: seenBy(position.mover, value) };
      })
      .filter(({ value }) => value !== undefined)
      .sort((a, b) => b.value - a.value || b.margin - a.margin || (b.action === played) - (a.action === played));
  }

  // The `name` of the best whole turn, or else the doubt that stands in the way. The move played was judged with
  // hindsight, so with `looksAgain` its rival is judged from the position after it too.
  #better({ first }, looksAgain) {
    for (let position = this.line[first]; ; ) {
      const [{ action }] = this.hints(position);
      const after = this.#after(position, action);
      if (!after) return { position, action };
      const looks = [...(position.branches?.values() ?? [])].filter(({ appraisals }) => appraisals).length;
      const goesOn = after.midTurn && isChoice(after);
      if (!after.appraisals && (goesOn || (looksAgain && isChoice(after) && looks < MOST_SECOND_LOOKS))) return { position: after };
      if (!goesOn) return { name: after.said };
      position = after;
    }
  }
}
