// Draws a session, in words as well as on the board.
import { Board, element } from "./board.js";
import { Graph } from "./graph.js";
import { isOver, lastAction } from "./line.js";
import { explain, figure, percent, turningPoints, valueForBlack, verdict } from "./review.js";

export const byId = (id) => document.getElementById(id);
const count = (position, stone) => position.board.filter((each) => each === stone).length;

// Only a change is written, since a screen reader reads out whatever is.
function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export class View {
  hints = false;
  editing = false; // the transcript box holds something typed, which a move must not wipe
  #shown = {};

  constructor(catalog, session) {
    Object.assign(this, { catalog, session, rules: session.rules });
    this.board = new Board(byId("board"), this.rules, (cell) => this.#pick(cell));
    this.graph = new Graph(byId("graph"), catalog.game.plies, this.rules.sides[0], (ply) => session.look(ply));
    this.rules.sides.forEach((side, player) => {
      byId(`player-${player}`).querySelector(".unseen").textContent = `${side}:`;
    });
    byId("game-name").textContent = catalog.game.name;
  }

  draw() {
    const { session } = this;
    byId("problem").hidden = !session.problem;
    say(byId("problem").firstChild, `Something went wrong: ${session.problem}.`);
    if (!session.last) return;
    const position = session.line[session.cursor];
    const { reviewing } = session;
    const turns = reviewing ? turningPoints(session.line, this.catalog.turning_points) : [];
    const hints = ((this.hints || (reviewing && !session.atEnd)) && position.appraisals) || [];
    this.#drawBoard(position, hints);
    this.#drawPlayers(position);
    this.#drawStatus(position, hints);
    this.#drawReview(reviewing, turns);
    this.graph.show(session.line, session.cursor, turns);
    const value = valueForBlack(position);
    if (value !== undefined) say(byId("chance"), `${this.rules.sides[0]} ${percent(value)}%`);
    byId("hints").ariaPressed = this.hints;
    byId("undo").ariaDisabled = !session.canUndo;
    byId("back").ariaDisabled = session.cursor === 0;
    byId("forward").ariaDisabled = session.atEnd;
    byId("resume").hidden = isOver(position) || (session.atEnd && !session.paused);
    const [box, transcript] = [byId("transcript"), this.rules.transcript(session.line)];
    if (!this.editing && box.value !== transcript) box.value = transcript;
  }

  // As in "You won 60 to 2", by the count on the board.
  result(position) {
    if (!isOver(position)) return "unfinished";
    if (position.resigned) return `${this.#who(position.mover)} resigned`;
    const counts = [1, -1].map((stone) => count(position, stone)).sort((a, b) => b - a);
    const score = this.catalog.game.counted ? ` ${counts.join(" to ")}` : "";
    return position.margin ? `${this.#who(position.margin > 0 ? 0 : 1)} won${score}` : `a draw${score && ","}${score}`;
  }

  drawRecent(games, onPick) {
    byId("recent").hidden = !games.length;
    if (!this.#changes("recent", JSON.stringify(games))) return;
    const items = games.map((game) => {
      const when = new Date(game.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const who = game.paused ? "Loaded" : `${this.rules.sides[game.settings.human]} against ${game.settings.name}`;
      const moves = this.rules.written(game).length;
      const text = `${who}, ${moves} move${moves === 1 ? "" : "s"}: ${game.result}`;
      return element("li", {}, element("button", { onclick: () => onPick(game) }, text, element("small", {}, when)));
    });
    byId("recent").querySelector("ul").replaceChildren(...items);
  }

  #changes(name, value) {
    return this.#shown[name] !== (this.#shown[name] = value);
  }

  #pick(cell) {
    const { session, catalog: { game } } = this;
    if (!session.atEnd || !session.humansTurn) return;
    this.editing = false;
    if (session.last.legal.includes(game.cell_actions[cell])) session.play(game.cell_actions[cell]);
    else say(byId("spoken"), `${game.cell_names[cell]} is not a legal move.`);
  }

  #who(player) {
    const { paused, settings } = this.session;
    if (paused) return this.rules.sides[player];
    return player === settings.human ? "You" : settings.name;
  }

  #before(ply) {
    const { line } = this.session;
    const passed = lastAction(line[ply]) === this.catalog.game.pass_action;
    return line[Math.max(0, ply - (passed ? 2 : 1))];
  }

  #drawBoard(position, hints) {
    const { line, cursor, atEnd, humansTurn } = this.session;
    const open = !atEnd || humansTurn;
    this.board.show({
      position,
      before: this.#before(cursor),
      legal: open ? position.legal : [],
      playable: atEnd && humansTurn,
      hints: open ? hints : [],
      next: atEnd ? null : lastAction(line[cursor + 1]),
    });
  }

  #drawPlayers(position) {
    [1, -1].forEach((stone, player) => {
      const card = byId(`player-${player}`);
      card.classList.toggle("to-move", position.mover === player && !isOver(position));
      say(card.querySelector(".who"), this.#who(player));
      say(card.querySelector(".count"), this.catalog.game.counted ? `${count(position, stone)}` : "");
    });
  }

  #drawStatus(position, hints) {
    const { session, rules } = this;
    const passed = lastAction(position) === this.catalog.game.pass_action;
    const text = session.atEnd ? `${this.#lastMove(position, passed)} ${this.#turn(position)}`.trim() : this.#comment();
    say(byId("status"), text);
    byId("status").classList.toggle("notable", passed || rules.mustPass(position) || isOver(position));
    let spoken = text;
    if (session.atEnd && session.humansTurn && !session.paused) {
      const rated = hints.map((hint) => `${rules.name(hint.action)} ${figure(hint, rules.game)}`);
      spoken += ` Your moves: ${(rated.length ? rated : position.legal.map((each) => rules.name(each))).join(", ")}.`;
    }
    if (this.#changes("spoken", spoken)) say(byId("spoken"), spoken);
  }

  #lastMove(position, passed) {
    const { line, cursor } = this.session;
    if (cursor === 0) return "";
    const who = this.#who(line[cursor - 1].mover);
    if (passed) return `${who} passed.`;
    const flips = position.board.filter((stone, cell) => stone && line[cursor - 1].board[cell] === -stone).length;
    return `${who} played ${this.rules.name(lastAction(position))}${flips ? ` and flipped ${flips}` : ""}.`;
  }

  #turn(position) {
    const { mover } = position;
    if (isOver(position)) return `Game over: ${this.result(position)}.`;
    if (this.session.paused) return `${this.rules.sides[mover]} to move.`;
    if (this.rules.mustPass(position)) return `${this.#who(mover)} cannot move and must pass.`;
    return this.session.humansTurn ? "Your turn." : `${this.session.settings.name} is thinking\u2026`;
  }

  #comment() {
    const { line, cursor } = this.session;
    const [position, found] = [line[cursor], verdict(line, cursor)];
    if (this.rules.mustPass(position)) return `${this.#who(position.mover)} had to pass.`;
    return found ? this.#judged(found) : `Move ${this.rules.written(position).length + 1}.`;
  }

  #judged(found) {
    const number = this.rules.written(this.session.line[found.ply]).length + 1;
    return `Move ${number}: ${this.#who(found.mover)} ${explain(found, this.rules)}.`;
  }

  #drawReview(reviewing, turns) {
    const [review, { line }] = [byId("review"), this.session];
    review.hidden = !reviewing;
    const left = line.filter((position) => valueForBlack(position) === undefined).length;
    const summary = turns.length ? "The moves that turned the game:" : "No single move turned the game.";
    say(review.querySelector("p"), left ? `Judging, ${left} moves to go\u2026` : summary);
    const texts = turns.map((found) => this.#judged(found));
    if (!this.#changes("turns", texts.join())) return;
    const items = turns.map(({ ply }, i) =>
      element("li", {}, element("button", { onclick: () => this.#revisit(ply) }, texts[i])));
    review.querySelector("ul").replaceChildren(...items);
  }

  #revisit(ply) {
    this.session.look(ply);
    byId("board").scrollIntoView({ block: "nearest" });
  }
}
