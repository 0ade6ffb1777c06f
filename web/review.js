// What the judge's appraisals say about a game.
import { isOver, lastAction } from "./line.js";

const signed = (margin) => (margin > 0 ? `+${margin}` : `${margin}`.replace("-", "\u2212"));

// The chance of winning, or in a game of points the equity.
export const outlook = (value, game) => (game.in_points ? signed(value.toFixed(2)) : `${Math.round(50 * (1 + value))}%`);

// The final lead where that is known and people count it, and otherwise the chance of winning.
export function figure({ value, margin }, game) {
  return margin === null || !game.counted ? outlook(value, game) : signed(margin);
}

// From -1 to 1 or in points, or undefined until it has been judged. A roll never is.
export function valueForBlack(position, game) {
  if (isOver(position)) return game.in_points ? position.returns : position.result;
  return position.appraisals && position.appraisals[0].value * (position.mover ? -1 : 1);
}

// Whether this is the first of `hints`, or as good.
export const isBest = (hint, hints) => hint.value === hints[0].value && hint.margin === hints[0].margin;

// The move played from line[ply] beside the best one, once both are known.
export function verdict(line, ply) {
  const { appraisals, mover } = line[ply];
  if (!appraisals || ply + 1 >= line.length) return null;
  const played = appraisals.find(({ action }) => action === lastAction(line[ply + 1]));
  const [best] = appraisals;
  const loss = best.value - played.value;
  const discs = best.margin === null || played.margin === null ? 0 : best.margin - played.margin;
  return { ply, position: line[ply], mover, played, best, loss, discs };
}

export function turningPoints(line, { loss, most }) {
  return line
    .map((_, ply) => verdict(line, ply))
    .filter((found) => found?.loss >= loss)
    .sort((a, b) => b.loss - a.loss)
    .slice(0, most)
    .sort((a, b) => a.ply - b.ply);
}

// As in "played g2 (20%) instead of c4 (71%)".
export function explain({ position, played, best, discs }, rules) {
  const move = `played ${rules.name(played.action, position)}`;
  const [high, low] = [best, played].map((each) => (discs && rules.game.counted ? signed(each.margin) : outlook(each.value, rules.game)));
  if (high === low) return `${move}, as good as any`;
  return `${move} (${low}) instead of ${rules.name(best.action, position)} (${high})`;
}
