// Finds the games in pasted text, as sparring/games/records does in a file. A record has the `moves` as
// written, and perhaps the board that they `start` from, or the `problem` that it cannot be played.
import { parseBoard, readColumns, readPlain, variant } from "./typed.js";

const otherGame = (name, game) => `it is a game of ${name.slice(0, 20)}, not of ${game.name}`;

export async function readRecords(rules, pasted) {
  const { grammar, game } = rules;
  const text = pasted.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  if (grammar.QUEST.match(text)) return readQuest(grammar, text);
  if (grammar.SGF.search(text) && !grammar.GGF.search(text)) return readSgf(game, text);
  const read = game.action_names.every((name) => /^\d+$/.test(name)) ? readColumns : readGgf;
  const [records, lines] = [[], []];
  const flush = async () => records.push(...(await read(rules, lines.splice(0).join("\n"))));
  for (const line of text.split("\n")) {
    const found = grammar.LINK.finditer(grammar.LINK_ESCAPE.sub(decodeURIComponent, line));
    const isAside = /^\s*#/.test(line) || grammar.TAG.search(line);
    const links = found.filter(([, size]) => !isAside && (size || /connect4/i.test(game.name + line)));
    if (links.length) await flush();
    else lines.push(line);
    records.push(...links.map((link) => readLink(rules, link)));
  }
  await flush();
  return records;
}

function readLink({ grammar, game }, [, size, moves, columns]) {
  const name = size ? "hex" : "connect4";
  if (name !== game.name) return { problem: otherGame(name, game) };
  if (!size) return { moves: [...columns.replaceAll(",", "")] };
  const [sides, written] = [size.split(/x/i), moves.replaceAll(",", "").toLowerCase()];
  if (sides.some((side) => Number(side) !== game.rows)) return { problem: variant(`${sides[0]}x${sides.at(-1)}`) };
  if (written.includes(":s")) return { problem: variant("the swap rule") };
  return { moves: grammar.LINK_MOVE.findall(grammar.LINK_ENDING.sub("", written)) };
}

function readQuest(grammar, text) {
  let values;
  try {
    values = JSON.parse(`[${grammar.BETWEEN_JSON_LINES.sub(",", text)}]`);
  } catch {
    return [{ problem: "it is not valid JSON; it may have been cut short" }];
  }
  return values.flat().map((value) => {
    const { startPos, moves } = value?.position ?? {};
    if (startPos) return { problem: variant("a random start") };
    if (!Array.isArray(moves)) return { problem: "its JSON has no list of moves at position.moves" };
    return { moves: moves.filter((turn) => turn?.m).map(({ m }) => (m === "-" ? "pass" : `${m}`)) };
  });
}

// Whatever stands outside GGF's brackets is read as plain text.
async function readGgf(rules, text) {
  const [before, ...parts] = text.split(rules.grammar.GGF_START.first);
  const records = await readPlain(rules, before);
  for (const part of parts) {
    const end = rules.grammar.GGF_END.search(part);
    if (!end) records.push({ problem: "it is cut short, with no `;)`" });
    else records.push(ggfRecord(rules, part.slice(0, end.index)), ...(await readPlain(rules, part.slice(end.index + end[0].length))));
  }
  return records;
}

function ggfRecord(rules, text) {
  const { grammar, game } = rules;
  const pairs = grammar.GGF_PROPERTY.finditer(text).map(([, key, value]) => [key.toUpperCase(), value.trim()]);
  const { GM = "othello", TY = "", BO } = Object.fromEntries(pairs);
  if (!/^(othello|reversi)$/i.test(GM)) return { problem: otherGame(GM.toLowerCase(), game) };
  const size = (grammar.GGF_SIZE.search(TY.toLowerCase()) ?? BO?.match(/^\d{1,3}/))?.[0] ?? game.rows;
  const board = Number(size) !== game.rows && (size === "88" ? "the octagonal board" : `${size}x${size}`);
  const names = [board, /a/i.test(TY) && "anti-Othello", /k/i.test(TY) && "komi"].filter(Boolean);
  if (names.length) return { problem: variant(...names) };
  const start = BO === undefined ? undefined : parseBoard(rules, BO.replace(/^\d+/, ""));
  if (start === null) return { problem: `its board, BO[...], is not ${game.cell_names.length} squares and a side to move` };
  return { start, moves: pairs.filter(([key]) => /^[BW]$/.test(key)).map(([, value]) => value.split("/")[0].trim()) };
}

// A game's main line is all that comes before its first closing bracket.
function readSgf(game, text) {
  const games = [];
  let [depth, main] = [0, null];
  for (const [token, key, value] of text.matchAll(/\((?=\s*;)|[;)]|(?<![A-Z])([A-Z]+)\s*\[((?:\\(?:.|$)|[^\\\]])*)(?:\]|$)/gs)) {
    if (token === "(" && depth++ === 0) games.push((main = []));
    else if (token === ")" && depth) [depth, main] = [depth - 1, null];
    else if (key || token === ";") main?.push([key ?? ";", value?.trim()]);
  }
  if (depth || !games.length) return [{ problem: "it is not valid SGF; it may have been cut short" }];
  return games.map((pairs) => sgfRecord(game, pairs));
}

function sgfRecord(game, pairs) {
  const { GM, SZ = `${game.rows}`, SO = "", AB, AW, AE } = Object.fromEntries(pairs);
  if (/[BW][^;]*[BW]/.test(pairs.map(([key]) => (key.length === 1 ? key : "")).join(""))) {
    return { problem: "it is not valid SGF: two moves have no ; between them" };
  }
  const turns = pairs.filter(([key, value]) => /^[BW]$/.test(key) && !/^(resign|forfeit)$/i.test(value));
  const moves = turns.map(([, value]) => value.toLowerCase());
  const [name, sides] = [{ 1: "go", 2: "othello", 11: "hex" }[GM] ?? "another kind", SZ.split(":")];
  if (GM !== undefined && !game.name.startsWith(name)) return { problem: otherGame(name, game) };
  if (sides.some((side) => side !== `${game.rows}`)) return { problem: variant(`${sides[0]}x${sides.at(-1)}`) };
  if (moves.some((move) => move.startsWith("swap"))) return { problem: variant("the swap rule") };
  if ((AB ?? AW ?? AE) !== undefined) return { problem: variant("set-up stones") };
  const order = SO.includes("littlegolem") ? "WB" : "BW";
  if (game.pass_action < 0 && turns.some(([colour], i) => colour !== order[i % 2])) {
    return { problem: "the two sides do not take turns, with Black first" };
  }
  const square = (move) => (/^[a-z]{2}$/.test(move) ? move[0] + (parseInt(move[1], 36) - 9) : move);
  return { moves: moves.map((move) => (["", "tt", "pa"].includes(move) ? "pass" : square(move))) };
}
