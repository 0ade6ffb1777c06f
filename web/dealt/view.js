// Draws a game that the server keeps: the seats, the position, what has happened, and the scores.
import { byId, element, say } from "../board.js";
import { MoveList } from "../moves.js";
import { rounded, signed } from "./wording.js";

const MOST_TOLD = 110; // characters of news in the status line
const NO_ADVISER = "There are no hints without a network. Train one for this game, and play its run.";

// A single line of [fields][like these] is easier to read as a list.
const listed = (text) => (/^(\[[^\][\n]*\]){3,}$/.test(text) ? text.slice(1, -1).replaceAll("][", "\n") : text);

export class View {
  flipped = false;
  #reviewed = "";

  constructor(catalog, session, Board, Wording) {
    const { rules } = session;
    Object.assign(this, { session, rules, game: catalog.game, words: new Wording(session) });
    this.board = new Board(byId("board"), rules, (...move) => this.#play(...move));
    this.moves = new MoveList(byId("moves"), rules, (frame) => this.#revisit(frame));
    this.cards = rules.sides.map((side, player) => {
      const chip = element("span", { className: `chip ${["black", "white"][player]}`, hidden: true });
      const parts = ["who", "count"].map((className) => element("span", { className }));
      return element("div", { className: "player", id: `player-${player}` }, element("b", {}, chip, side), ...parts);
    });
    document.querySelector(".players").replaceChildren(...this.cards);
    document.documentElement.classList.toggle("white-first", Boolean(this.game.white_first));
    byId("game-name").textContent = this.game.name;
    byId("hints").title = this.game.hides ? "Show how often the model plays each move (H)" : "Show the score to expect after each move (H)";
    byId("extras").append(byId("no-hints")); // last, so that the moves' buttons stay in their place
    byId("pasted").placeholder = "Paste a record, or moves";
    const isSolo = rules.sides.length === 1;
    if (isSolo) document.querySelector("[for=opponent]").textContent = "Hints from";
    byId("colour").parentNode.hidden = isSolo;
    byId("level").parentNode.hidden = isSolo || this.game.hides;
    byId("undo").hidden = this.game.hides;
    byId("resign").hidden = byId("graph").parentNode.hidden = true;
  }

  draw() {
    const { session } = this;
    const { game, shown, cursor, atEnd, reviewing } = session;
    byId("problem").hidden = !session.problem;
    say(byId("problem").firstChild, `Something went wrong: ${session.problem}.`);
    if (!shown) return;
    const advice = session.hints || (reviewing && !atEnd) ? shown.advice : null;
    this.#drawBoard(advice);
    this.#drawPlayers();
    this.#drawStatus();
    this.#drawMoves();
    this.#drawReview();
    this.#drawTotal();
    say(byId("no-hints"), advice ? this.#explained(advice) : session.hints && !session.hasNetwork ? NO_ADVISER : "");
    say(byId("result"), game.returns ? this.words.result() : "");
    byId("flip").hidden = !this.board.flips;
    byId("hints").ariaPressed = session.hints;
    byId("undo").ariaDisabled = !session.canUndo;
    byId("back").ariaDisabled = cursor === 0;
    byId("forward").ariaDisabled = atEnd;
    byId("download").ariaDisabled = byId("copy").ariaDisabled = game.is_secret && !game.returns;
    byId("download-all").hidden = !session.scores.some(({ record }) => record);
    byId("resume").hidden = this.game.hides || (atEnd && (Boolean(game.returns) || !reviewing));
    const hadFocus = document.activeElement === document.body || byId("choices").contains(document.activeElement);
    const appears = byId("again").hidden && game.returns;
    byId("again").hidden = !game.returns;
    if (appears && hadFocus) byId("again").focus({ preventScroll: true });
  }

  #play(action, picked) {
    const { game, shown, atEnd } = this.session;
    if (!atEnd || !game.is_your_turn) return;
    if (shown.legal.includes(action)) this.session.play(action);
    else say(byId("spoken"), `${picked} is not a legal move.`);
  }

  #drawBoard(advice) {
    const { frames, cursor, shown, atEnd, game } = this.session;
    const { seat, returns } = game;
    shown.drawing.text &&= listed(shown.drawing.text);
    this.board.show({
      position: shown,
      before: frames[cursor - 1] ?? shown,
      flipped: this.flipped,
      legal: !atEnd || game.is_your_turn ? shown.legal : [],
      playable: atEnd && game.is_your_turn,
      hints: (advice?.hints ?? []).map(({ action, value, share }) => ({ action, share, value: value ?? share, margin: null })),
      next: frames[cursor + 1]?.reply_to ?? null,
      names: this.session.names,
      seat,
      returns,
    });
  }

  #drawPlayers() {
    const { game, shown, names } = this.session;
    this.cards.forEach((card, player) => {
      card.classList.toggle("to-move", shown.mover === player);
      card.title = names[player];
      card.querySelector(".chip").hidden = this.cards.length !== 2 || !shown.drawing.board;
      say(card.querySelector(".who"), names[player] === this.rules.sides[player] ? "" : names[player]);
      say(card.querySelector(".count"), game.returns ? signed(game.returns[player]) : "");
    });
  }

  #drawStatus() {
    const { game, shown, atEnd } = this.session;
    const text = atEnd ? [...this.#news(), this.#turn()].join(" ") : `Next: ${this.#judged(shown)}`;
    say(byId("status"), text);
    byId("status").classList.toggle("notable", atEnd && Boolean(game.returns));
    say(byId("spoken"), atEnd && game.is_your_turn ? `${text} ${this.words.offer()}` : text);
  }

  // Since the person's own last move.
  #news() {
    const { frames, game } = this.session;
    const told = [];
    for (const event of frames.flatMap((frame) => this.words.events(frame)).toReversed()) {
      const isOwn = event.mover === game.seat;
      if ((isOwn && told.length) || [this.words.told(event), ...told].join(" ").length > MOST_TOLD) break;
      told.unshift(this.words.told(event));
      if (isOwn) break;
    }
    return told;
  }

  #turn() {
    const { game, shown } = this.session;
    if (game.returns) return this.words.ending();
    if (game.names) return shown.mover === null ? "The record ends here." : `${this.words.nameOf(shown.mover)} to move.`;
    return game.is_your_turn ? "Your turn." : this.words.waiting();
  }

  #explained({ value }) {
    if (!this.game.hides) return "Each figure is the score that the mover can expect after that move.";
    return `Each figure is how often the model plays that move. It expects a score of ${rounded(value)} here.`;
  }

  // The move that was played in this frame, beside the adviser's.
  #judged(frame) {
    const { mover, advice } = frame;
    const action = this.session.frames[frame.frame + 1].reply_to;
    const move = `${this.words.nameOf(mover)} ${this.words.played(this.rules.name(action, frame), mover)}`;
    if (!advice?.is_mistake) return `${move}.`;
    return `${move} (${rounded(advice.value - advice.loss)}) instead of ${this.rules.name(advice.hints[0].action, frame)} (${rounded(advice.value)}).`;
  }

  #drawMoves() {
    const { frames, cursor } = this.session;
    const turns = frames.flatMap((frame, end) => this.words.events(frame).map((event, i) => {
      const label = this.words.listed(event);
      return { first: end - 1, end, name: label, label, isChoice: end > 0 && i === 0 };
    }));
    const mistakes = turns.filter(({ first, isChoice }) => isChoice && frames[first].advice?.is_mistake);
    this.moves.show(turns, cursor, mistakes.map((turn) => ({ turn })));
  }

  #drawReview() {
    const [card, { reviewed, hasNetwork }] = [byId("review"), this.session];
    const [left, mistakes] = [reviewed.filter(({ advice }) => !advice).length, reviewed.filter(({ advice }) => advice?.is_mistake)];
    card.hidden = !reviewed.length || !hasNetwork;
    const summary = mistakes.length ? "By what the player knew then, these were mistakes:" : "The model finds no mistake.";
    say(card.querySelector("p"), left ? `Judging, ${left} to go\u2026` : summary);
    const texts = mistakes.map((frame) => this.#judged(frame));
    if (this.#reviewed === (this.#reviewed = JSON.stringify([texts, mistakes.map(({ frame }) => frame)]))) return;
    const items = mistakes.map(({ frame }, i) => element("li", {}, element("button", { onclick: () => this.#revisit(frame) }, texts[i])));
    card.querySelector("ul").replaceChildren(...items);
  }

  #drawTotal() {
    const { run } = this.session;
    byId("total").hidden = !run.length;
    say(byId("total"), this.words.total(run.reduce((sum, score) => sum + score, 0), run.length));
  }

  #revisit(frame) {
    this.session.look(frame);
    this.board.reveal();
  }
}
