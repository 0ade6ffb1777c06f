// Games as people type them, and PGN. It follows plain.py and typed.py in sparring/games/records, and connect4/records.py.

export const variant = (...names) => `cannot play the variant: ${names.map((name) => name.slice(0, 20)).join(", ")}`;

// As `XO-` for each square and then the side to move, or null if it is no board of this game.
export function parseBoard({ grammar, game }, text) {
  const fen = grammar.FEN.fullmatch(text);
  const rows = fen?.[1].split("/").reverse().join("").replaceAll("p", "x").replaceAll("P", "o");
  const written = fen ? rows.replace(/\d/g, (count) => "-".repeat(count)) + fen[2] : text;
  const letters = written.toUpperCase().replace(/\s/g, "").replace(/[*B]/g, "X").replaceAll("W", "O").replaceAll(".", "-");
  return /^[-XO]+[XO]$/.test(letters) && letters.length === game.cell_names.length + 1 ? letters : null;
}

// Moves that are digits. A line is a game, unless its number is that of the next move or turn.
export function readColumns({ grammar }, text) {
  const records = [];
  for (const written of text.split("\n")) {
    const cleaned = grammar.COLUMNS_RESULT.sub("", grammar.COLUMNS_COMMENT.sub("", grammar.TAG.sub(" ", written)).trim());
    const line = grammar.REMARK.sub("", cleaned.slice(grammar.TITLE.match(cleaned)?.[0].length)).trim();
    const dotted = grammar.DOTTED.fullmatch(line);
    const bare = dotted ? line : grammar.TURN_NUMBER.sub(" ", line);
    const found = grammar.COLUMN.findall(grammar.TOGETHER.fullmatch(bare)?.[1] ?? bare);
    if (!found.length) continue;
    const number = Number(grammar.TURN_NUMBER.match(line)?.[1] ?? 0);
    const inTurns = !dotted && found.length <= grammar.MOVES_IN_A_TURN * grammar.TURN_NUMBER.findall(line).length;
    const moves = records.at(-1)?.moves;
    if (moves && inTurns && [moves.length, moves.length / grammar.MOVES_IN_A_TURN].includes(number - 1)) moves.push(...found);
    else records.push({ moves: found });
  }
  return records;
}

// Moves that are squares. A line of moves is a game, unless it carries on the one above.
export async function readPlain(rules, text) {
  const { grammar, game } = rules;
  const drafts = [];
  const begin = () => drafts[drafts.push({ tags: new Map(), moves: [], start: null }) - 1];
  let draft = begin();
  for (const written of lines(rules, text)) {
    const line = await readLine(rules, written, draft);
    const earlier = [...draft.tags.keys()].slice(0, isPgn(draft) ? -1 : undefined);
    const newTags = line.tags.size && (draft.moves.length || earlier.some((key) => line.tags.has(key)));
    if (newTags || (line.moves.length && draft.moves.length && !(await carriesOn(rules, draft, line)))) draft = begin();
    line.tags.forEach((value, key) => draft.tags.set(key, value));
    draft.moves.push(...line.moves);
    if (line.tags.get("fen")) {
      draft.start = parseBoard(rules, line.tags.get("fen"));
      if (!draft.start) draft.problem = `its board is not ${game.cell_names.length} squares and a side to move`;
    }
    if (line.moves.length && grammar.UNCLOSED.search(line.text)) draft.problem = "a variation opens with ( and is never closed";
    if (line.moves.length || line.isTitle) draft.last = line.moves.length ? line : null;
  }
  return drafts.filter(({ tags, moves }) => tags.size || moves.length).map(({ tags, moves, start, problem }) => {
    const name = tags.get("variant")?.toLowerCase() ?? "";
    return { moves, start, problem: grammar.ORDINARY.includes(name) ? problem : variant(name) };
  });
}

const isPgn = ({ tags }) => tags.size > tags.has("fen");

function lines({ grammar, game }, text) {
  let bare = grammar.COMMENT.sub(" ", text);
  for (let depth = 0; depth < grammar.DEEPEST_VARIATION; depth++) bare = grammar.VARIATION.sub(" ", bare);
  const tagged = grammar.DIAGRAM.sub((whole, board, side) => {
    const letters = board.toLowerCase().replace(/\s/g, "");
    const [kinds, fits] = [new Set(letters), [0, 1].includes(letters.length - game.cell_names.length)];
    const isBoard = (kinds.has("x") && kinds.has("o")) || (fits && kinds.size > 1 && /[xo]/.test(letters));
    return isBoard ? `[FEN "${letters.slice(0, 100)}${side}"] ` : whole;
  }, bare);
  return grammar.BREAK_WITHIN_A_MOVE.sub("", tagged).split("\n");
}

async function carriesOn(rules, draft, line) {
  if (line.number === 1) return false;
  if (isPgn(draft) || (line.number && line.isTurn)) return true;
  const [{ last, start }, both, cells] = [draft, [...draft.moves, ...line.moves], rules.game.cell_names.length];
  if (!last || draft.moves.length > 2 * cells) return false;
  const listed = last.isTurn && line.isTurn;
  if (await rules.isLegal(line.moves.slice(0, 2))) {
    return (await rules.isLegal(both, start)) && (listed || !(await rules.isLegal(line.moves)));
  }
  const wrapped = last.moves.length >= Math.max(rules.grammar.NARROWEST_WRAP, line.moves.length);
  const hasRoom = both.filter((move) => /\d$/.test(move)).length < cells;
  return listed || (wrapped && hasRoom) || rules.isLegal(both.slice(0, draft.moves.length + 2), start);
}

async function readLine(rules, written, draft) {
  const { grammar } = rules;
  const tags = new Map(grammar.TAG.finditer(written).map(([, key, value]) => [key.toLowerCase(), value.trim()]));
  const bare = grammar.LINE_COMMENT.sub(" ", grammar.LINE_COMMENT.sub(" ", grammar.TAG.sub(" ", written)));
  const line = isPgn(draft) || isPgn({ tags }) ? bare.split(";")[0] : bare;
  const numbered = grammar.MOVE_NUMBER.match(line);
  const text = line.slice((numbered ?? grammar.LABEL.match(line))?.[0].length);
  const tokens = grammar.TOKEN.findall(text.toLowerCase()).filter((token) => /\D/.test(token));
  const [moves, words] = await movesAndWords(rules, tokens, draft.start, numbered || tags.get("fen"));
  return {
    text,
    tags,
    moves,
    number: numbered && numbered[2] !== "..." ? Number(numbered[1]) : null,
    isTurn: tokens.length - words === moves.length && moves.length <= grammar.MOVES_IN_A_TURN,
    isTitle: words && !moves.length,
  };
}

// Words before the first move and after the last are labels. Any between them are mistakes.
async function movesAndWords(rules, tokens, start, numbered) {
  const { grammar, game } = rules;
  const runs = tokens.map((token) => split(grammar, token));
  const found = [...runs.keys()].filter((i) => runs[i].some((move) => rules.actionNamed(move) >= 0));
  if (!found.length) {
    return tokens.every((token) => grammar.NEAR_THE_BOARD.fullmatch(token)) ? [runs.flat(), 0] : [[], tokens.length];
  }
  let [first, end] = [found[0], found.at(-1) + 1];
  const anyMoveOpens = (await rules.start()).legal.length === game.action_names.length;
  if (anyMoveOpens && runs.slice(0, first).every((run) => run.length)) first = 0;
  while (runs[end]?.length) end++;
  if (end === tokens.length - 1 && tokens[end].length <= 2 && (numbered || /\P{L}/u.test(tokens[end]))) end++;
  const moves = tokens.flatMap((token, i) => (i < first || i >= end ? [] : runs[i].length ? runs[i] : [token]));
  const [squares, words] = [found.flatMap((i) => runs[i]).length, tokens.length - (end - first)];
  const isGame =
    (first === 0 && (numbered || !words)) ||
    squares >= Math.max(grammar.FEWEST_MOVES_AMONG_WORDS, tokens.length - found.length) ||
    (squares > 1 && (await rules.isLegal(moves.slice(0, 2), start)));
  return isGame ? [moves, words] : [[], tokens.length];
}

function split(grammar, token) {
  const whole = grammar.GLUED.fullmatch(token);
  const pieces = grammar.PIECE.findall(whole?.[1] ?? token);
  const squares = pieces.filter((piece) => /.\d$/.test(piece)).length;
  return whole || (squares > 1 && 2 * squares > pieces.length) ? pieces : [];
}
