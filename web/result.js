// How a game ended: on the board, or as its record says. session.js describes a record.
import { isOver } from "./line.js";

const ENDINGS = { resignation: " by resignation", time: " on time" };

// Player 0's lead as files have it, with half a point rounded away from zero. Null if the game is unfinished.
export function finalMargin({ last, record, rules }) {
  if (record.margin !== null || !isOver(last)) return record.margin;
  const lead = last.lead ?? (rules.game.in_points ? last.returns : last.margin);
  return Math.sign(lead) * Math.ceil(Math.abs(lead));
}

// As in "You won 60 to 2" or "White won by resignation". A win may be worth more or less than 1.
export function result(session) {
  const { line, last, record, rules, paused } = session;
  const margin = finalMargin(session);
  if (margin === null) return "unfinished";
  const isPlayedOut = isOver(last) && !record.ending && Math.sign(last.margin) === Math.sign(margin);
  const onBoard = () => (last.capped && !margin ? "" : rules.ending(last, line));
  const how = (isPlayedOut ? onBoard() : (ENDINGS[record.ending] ?? rules.recordedLead(margin, last))) ?? "";
  const cap = isPlayedOut && last.capped ? ", at the limit on a game's length" : "";
  if (!margin) return isPlayedOut ? `a draw${how}${cap}` : "a draw, as recorded";
  const [winner, inPoints] = [margin > 0 ? 0 : 1, rules.game.in_points];
  const size = Number(Math.abs(isPlayedOut ? last.returns : inPoints ? margin : 1).toPrecision(4));
  const won = size === 1 ? `won${how}` : inPoints ? `won ${size} points${how}` : `won${how}, with a return of ${size}`;
  return `${paused ? rules.sides[winner] : session.nameOf(winner)} ${won}${cap}`;
}
