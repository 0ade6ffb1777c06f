// Draws a session, in words as well as on the board.
import { byId, element, say } from "./board.js";
import { Graph } from "./graph.js";
import { isChoice, isOver, isRoll, lastAction, mustPass } from "./line.js";
import { MoveList } from "./moves.js";
import { result } from "./result.js";
import { figure, outlook } from "./review.js";

const MOST_TOLD = 85; // characters of news in the status line
const NO_JUDGE = "There are no hints or win chances without a network. Train one for this game, and play its run.";

export class View {
  hints = false;
  flipped = false;
  resigning = false; // the button has been pressed once, and asks again
  #shown = {};

  constructor(catalog, session, Board) {
    Object.assign(this, { catalog, session, rules: session.rules });
    this.board = new Board(byId("board"), this.rules, (...move) => this.#play(...move));
    if (catalog.game.in_points) byId("chance").previousSibling.textContent = "Equity";
    this.graph = new Graph(byId("graph"), catalog.game, this.rules.sides[0], (ply) => session.look(ply));
    this.moves = new MoveList(byId("moves"), this.rules, (ply) => this.#revisit(ply));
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
    const [{ reviewing }, { hasNetwork }, review] = [session, session.judge, session.judge.review()];
    const turningPoints = reviewing && review.isComplete ? review.turningPoints : [];
    const hints = this.hints || (reviewing && !session.atEnd) ? review.hints(position) : [];
    this.#drawBoard(position, hints);
    this.#drawPlayers(position);
    this.#drawStatus(position, hints, review);
    this.#drawReview(review, turningPoints);
    this.moves.show(review.turns, session.cursor, turningPoints);
    this.graph.show(review.values, session.cursor, turningPoints);
    const value = review.values[session.cursor];
    if (value !== undefined) say(byId("chance"), `${this.rules.sides[0]} ${outlook(value, this.catalog.game)}`);
    say(byId("result"), session.finished ? result(session).replace(/^a draw/, "A draw") : "");
    say(byId("no-judge"), hasNetwork ? "" : NO_JUDGE);
    say(byId("no-hints"), this.hints && !hasNetwork ? NO_JUDGE : "");
    byId("graph").toggleAttribute("hidden", !hasNetwork);
    byId("chance").hidden = !hasNetwork;
    byId("flip").hidden = !this.board.flips;
    byId("resign").ariaDisabled = reviewing;
    byId("resign").classList.toggle("asking", this.resigning);
    say(byId("resign"), this.resigning ? "Sure?" : "Resign");
    byId("hints").ariaPressed = this.hints;
    byId("undo").ariaDisabled = !session.canUndo;
    byId("back").ariaDisabled = session.cursor === 0;
    byId("forward").ariaDisabled = session.atEnd;
    byId("resume").hidden = isOver(position) || (session.atEnd && !reviewing);
  }

  drawRecent(games, onPick) {
    byId("recent").hidden = !games.length;
    if (!this.#changes("recent", JSON.stringify(games))) return;
    const items = games.map((game) => {
      const when = new Date(game.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const names = game.record?.names.some(Boolean) && game.record.names.map((name, player) => name || this.rules.sides[player]);
      const who = game.paused ? (names ? names.join(" against ") : "Loaded") : `${this.rules.sides[game.settings.human]} against ${game.settings.name}`;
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
    if (session.last.legal.includes(action)) session.play(action);
    else say(byId("spoken"), `${picked} is not a legal move.`);
  }

  #before(ply) {
    const { line } = this.session;
    const passed = ply && mustPass(line[ply - 1]);
    return passed ? line[Math.max(0, ply - 2)] : (line.slice(0, ply).findLast((each) => isChoice(each) && !each.midTurn) ?? line[ply]);
  }

  // `before` is the position before the last move, and `next` the action that followed, if any. The board is seen
  // from `side`. At the end of a game, `onCorrect` takes changes to its record.
  #drawBoard(position, hints) {
    const { line, cursor, atEnd, humansTurn, settings, record } = this.session;
    const open = (!atEnd || humansTurn) && !isRoll(position);
    this.board.show({
      position,
      before: this.#before(cursor),
      side: settings.human ^ this.flipped,
      flipped: this.flipped,
      legal: open ? position.legal : [],
      playable: atEnd && humansTurn,
      hints: open ? hints : [],
      next: atEnd ? null : lastAction(line[cursor + 1]),
      onCorrect: isOver(position) && !record.ending ? (changes) => this.session.amend(changes) : null,
    });
  }

  #drawPlayers(position) {
    [0, 1].forEach((player) => {
      const card = byId(`player-${player}`);
      card.classList.toggle("to-move", position.mover === player && !(this.session.atEnd && this.session.finished));
      card.title = this.session.nameOf(player);
      say(card.querySelector(".who"), this.session.nameOf(player));
      say(card.querySelector(".count"), `${this.rules.count(position, player) ?? ""}`);
    });
  }

  #drawStatus(position, hints, review) {
    const { session, rules } = this;
    const text = session.atEnd ? [...this.#news(), this.#turn(position)].join(" ") : this.#comment(review);
    say(byId("status"), text);
    byId("status").classList.toggle("notable", position.said === "pass" || mustPass(position) || (session.atEnd && session.finished));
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
    if (after.said === "pass") return `${this.session.nameOf(before.mover)} passed.`;
    return `${this.session.nameOf(before.mover)} played ${after.said}${this.rules.remark(before, after) ?? ""}.`;
  }

  #turn(position) {
    const { mover } = position;
    const advice = isOver(position) && !this.session.record.ending && this.board.advice;
    if (this.session.finished) return `Game over: ${result(this.session)}.${advice ? ` ${advice}` : ""}`;
    if (isRoll(position)) return this.session.paused ? "The dice are next." : "Rolling\u2026";
    if (this.session.paused) return `${this.rules.sides[mover]} to move.`;
    if (mustPass(position)) return `${this.session.nameOf(mover)} cannot move and must pass.`;
    return this.session.humansTurn ? "Your turn." : `${this.session.settings.name} is thinking\u2026`;
  }

  #comment(review) {
    const { line, cursor } = this.session;
    const [position, turn] = [line[cursor], review.turnAt(cursor)];
    if (mustPass(position)) return `Next: ${this.session.nameOf(position.mover)} had to pass.`;
    return turn.first === turn.end ? this.#told(cursor) : `Next: ${this.#judged(review, turn)}`;
  }

  #judged(review, turn) {
    return `${this.session.nameOf(turn.mover)} ${review.explain(turn)}.`;
  }

  #drawReview(review, turningPoints) {
    const [card, { reviewing, judge }] = [byId("review"), this.session];
    card.hidden = !reviewing || !judge.hasNetwork;
    const summary = turningPoints.length ? "The moves that turned the game:" : "No single move turned the game.";
    const progress = review.unjudged ? `Judging, ${review.unjudged} to go\u2026` : "Checking the turning points\u2026";
    say(card.querySelector("p"), review.isComplete ? summary : progress);
    const texts = turningPoints.map(({ turn }) => this.#judged(review, turn));
    if (!this.#changes("turns", texts.join())) return;
    const items = turningPoints.map(({ turn }, i) =>
      element("li", {}, element("button", { onclick: () => this.#revisit(turn.first) }, texts[i])));
    card.querySelector("ul").replaceChildren(...items);
  }

  #revisit(ply) {
    this.session.look(ply);
    this.board.reveal();
  }
}
