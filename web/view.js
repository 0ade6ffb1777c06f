// Draws a session, in words as well as on the board.
import { byId, element } from "./board.js";
import { Graph } from "./graph.js";
import { isChoice, isOver, isRoll, lastAction, movesMade, mustPass } from "./line.js";
import { explain, figure, outlook, turningPoints, valueForBlack, verdict } from "./review.js";

const MOST_TOLD = 85; // characters of news in the status line
const NO_JUDGE = "There are no hints or win chances without a network. Train one for this game, and play its run.";

// Only a change is written, since a screen reader reads out whatever is.
function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export class View {
  hints = false;
  editing = false; // the transcript box holds something typed, which a move must not wipe
  #shown = {};

  constructor(catalog, session, Board) {
    Object.assign(this, { catalog, session, rules: session.rules });
    this.board = new Board(byId("board"), this.rules, (...move) => this.#play(...move));
    if (catalog.game.in_points) byId("chance").previousSibling.textContent = "Equity";
    this.graph = new Graph(byId("graph"), catalog.game, this.rules.sides[0], (ply) => session.look(ply));
    this.rules.sides.forEach((side, player) => {
      byId(`player-${player}`).querySelector(".unseen").textContent = `${side}:`;
    });
    document.documentElement.classList.toggle("white-first", Boolean(catalog.game.white_first));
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
    const value = valueForBlack(position, this.catalog.game);
    if (value !== undefined) say(byId("chance"), `${this.rules.sides[0]} ${outlook(value, this.catalog.game)}`);
    say(byId("no-judge"), session.hasJudge ? "" : NO_JUDGE);
    say(byId("no-hints"), this.hints && !session.hasJudge ? NO_JUDGE : "");
    byId("graph").toggleAttribute("hidden", !session.hasJudge);
    byId("chance").hidden = !session.hasJudge;
    byId("hints").ariaPressed = this.hints;
    byId("undo").ariaDisabled = !session.canUndo;
    byId("back").ariaDisabled = session.cursor === 0;
    byId("forward").ariaDisabled = session.atEnd;
    byId("resume").hidden = isOver(position) || (session.atEnd && !session.paused);
    const [box, transcript] = [byId("transcript"), this.rules.transcript(session.line)];
    if (!this.editing && box.value !== transcript) box.value = transcript;
  }

  // As in "You won 60 to 2". A win may be worth more or less than 1.
  result(position) {
    if (!isOver(position)) return "unfinished";
    if (position.resigned) return `${this.#who(position.mover)} resigned`;
    const score = this.rules.ending(position) ?? "";
    const size = Number(Math.abs(position.returns).toPrecision(4));
    const worth = this.catalog.game.in_points ? ` ${size} points` : `, with a return of ${size}`;
    const won = `${this.#who(position.margin > 0 ? 0 : 1)} won${score}${size === 1 ? "" : worth}`;
    const cap = position.capped ? ", at the limit on a game's length" : "";
    return (position.margin ? won : `a draw${score}`) + cap;
  }

  drawRecent(games, onPick) {
    byId("recent").hidden = !games.length;
    if (!this.#changes("recent", JSON.stringify(games))) return;
    const items = games.map((game) => {
      const when = new Date(game.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const who = game.paused ? "Loaded" : `${this.rules.sides[game.settings.human]} against ${game.settings.name}`;
      const moves = game.made ?? game.moves.length;
      const text = `${who}, ${moves} move${moves === 1 ? "" : "s"}: ${game.result}`;
      return element("li", {}, element("button", { onclick: () => onPick(game) }, text, element("small", {}, when)));
    });
    byId("recent").querySelector("ul").replaceChildren(...items);
  }

  #changes(name, value) {
    return this.#shown[name] !== (this.#shown[name] = value);
  }

  #play(action, picked) {
    const { session } = this;
    if (!session.atEnd || !session.humansTurn) return;
    this.editing = false;
    if (session.last.legal.includes(action)) session.play(action);
    else say(byId("spoken"), `${picked} is not a legal move.`);
  }

  #who(player) {
    const { paused, settings } = this.session;
    if (paused) return this.rules.sides[player];
    return player === settings.human ? "You" : settings.name;
  }

  #before(ply) {
    const { line } = this.session;
    const passed = ply && mustPass(line[ply - 1]);
    return passed ? line[Math.max(0, ply - 2)] : (line.slice(0, ply).findLast((each) => isChoice(each) && !each.midTurn) ?? line[ply]);
  }

  // `before` is the position before the last move, and `next` the action that followed, if any.
  #drawBoard(position, hints) {
    const { line, cursor, atEnd, humansTurn } = this.session;
    const open = (!atEnd || humansTurn) && !isRoll(position);
    this.board.show({
      position,
      before: this.#before(cursor),
      side: this.session.settings.human,
      legal: open ? position.legal : [],
      playable: atEnd && humansTurn,
      hints: open ? hints : [],
      next: atEnd ? null : lastAction(line[cursor + 1]),
    });
  }

  #drawPlayers(position) {
    [0, 1].forEach((player) => {
      const card = byId(`player-${player}`);
      card.classList.toggle("to-move", position.mover === player && !isOver(position));
      say(card.querySelector(".who"), this.#who(player));
      say(card.querySelector(".count"), `${this.rules.count(position, player) ?? ""}`);
    });
  }

  #drawStatus(position, hints) {
    const { session, rules } = this;
    const text = session.atEnd ? [...this.#news(), this.#turn(position)].join(" ") : this.#comment();
    say(byId("status"), text);
    byId("status").classList.toggle("notable", position.said === "pass" || mustPass(position) || isOver(position));
    let spoken = text;
    if (session.atEnd && session.humansTurn && !session.paused) {
      const rated = hints.map((hint) => `${rules.name(hint.action, position)} ${figure(hint, rules.game)}`);
      spoken += ` Your moves: ${(rated.length ? rated : position.legal.map((each) => rules.name(each, position))).join(", ")}.`;
    }
    if (this.#changes("spoken", spoken)) say(byId("spoken"), spoken);
  }

  // The last action, and the dice and moves since the human's own, which go by quickly.
  #news() {
    const { line, cursor, settings } = this.session;
    const told = [];
    for (let ply = cursor - 1; ply >= 0; ply--) {
      if (told.length && line[ply + 1].midTurn) continue;
      const [words, isOwn] = [this.#told(ply), line[ply].mover === settings.human];
      if (told.length && (isOwn || [words, ...told].join(" ").length > MOST_TOLD)) break;
      told.unshift(words);
      if (isOwn) break;
    }
    return told;
  }

  #told(ply) {
    const [before, after] = this.session.line.slice(ply, ply + 2);
    if (isRoll(before)) return `Dice: ${after.said}.`;
    if (after.said === "pass") return `${this.#who(before.mover)} passed.`;
    return `${this.#who(before.mover)} played ${after.said}${this.rules.remark(before, after) ?? ""}.`;
  }

  #turn(position) {
    const { mover } = position;
    if (isOver(position)) return `Game over: ${this.result(position)}.`;
    if (isRoll(position)) return this.session.paused ? "The dice are next." : "Rolling\u2026";
    if (this.session.paused) return `${this.rules.sides[mover]} to move.`;
    if (mustPass(position)) return `${this.#who(mover)} cannot move and must pass.`;
    return this.session.humansTurn ? "Your turn." : `${this.session.settings.name} is thinking\u2026`;
  }

  #comment() {
    const { line, cursor } = this.session;
    const [position, found] = [line[cursor], verdict(line, cursor)];
    if (mustPass(position)) return `${this.#who(position.mover)} had to pass.`;
    if (isRoll(position)) return this.#told(cursor);
    return found ? this.#judged(found) : `Move ${movesMade(line, cursor) + 1}: ${this.#told(cursor)}`;
  }

  #judged(found) {
    const number = movesMade(this.session.line, found.ply) + 1;
    return `Move ${number}: ${this.#who(found.mover)} ${explain(found, this.rules)}.`;
  }

  #drawReview(reviewing, turns) {
    const [review, { line }] = [byId("review"), this.session];
    review.hidden = !reviewing || !this.session.hasJudge;
    const left = line.filter((position) => isChoice(position) && !position.appraisals).length;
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
    this.board.reveal();
  }
}
