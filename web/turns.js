// A line as people write it down: whole turns, each with its dice and its number.
import { isRoll, mustPass } from "./line.js";

// A turn's actions lead from line[first] to line[end]. Dice that are still to be played make a turn with none.
export function turnsOf(line, rules) {
  const turns = [];
  let number = rules.firstNumber(line[0]) - 1;
  for (let end = 0; end < line.length - 1; ) {
    const dice = [];
    while (end < line.length - 1 && isRoll(line[end])) dice.push(line[++end].said);
    const [first, { mover }] = [end, line[end]];
    while (end < line.length - 1 && (end === first || line[end].midTurn)) end++;
    const isReply = rules.pairsTurns && (mover === 1 || (mover !== 0 && turns.at(-1)?.mover === 0));
    const isNumbered = rules.pairsTurns || !mustPass(line[first]);
    if (isNumbered && !(isReply && turns.length)) number++;
    const name = [dice.length ? `${dice.join(" ")}:` : "", end > first ? line[end].said : ""].filter(Boolean).join(" ");
    const label = isNumbered ? `${number}${isReply ? "..." : "."} ${name}` : name;
    turns.push({ first, end, mover, name, label, isReply, number: isNumbered ? number : null });
  }
  return turns;
}

// Forced passes and unplayed dice are no moves.
export const movesMade = (line, rules) =>
  turnsOf(line, rules).filter(({ first, end }) => end > first && !mustPass(line[first])).length;
