// Works alongside a game. It gives each position its `appraisals`, best first, and where the review has a doubt also
// the `branches`, which are the positions after other actions than the one played.
import { isChoice } from "./line.js";
import { Review } from "./review.js";

export class Judge {
  hasNetwork = true;
  #working = false;

  constructor(session, turningPoints) {
    Object.assign(this, { session, turningPoints });
  }

  review() {
    const { line, rules, record } = this.session;
    return new Review(line, rules, record.opening, this.turningPoints);
  }

  // Until nothing is left to judge. With no network it stops, and the next move asks again, since a run may have
  // saved a checkpoint.
  async work() {
    if (this.#working) return;
    this.#working = true;
    try {
      for (let due; (due = this.#due()); ) {
        await (due.action === undefined ? this.#appraise(due.position) : this.#branch(due));
        this.session.onChange();
        if (!this.hasNetwork) break;
      }
    } finally {
      this.#working = false;
    }
  }

  #due() {
    const { line, cursor, settings, reviewing } = this.session;
    const position = [line[cursor], ...line].find((each) => isChoice(each) && each.judge !== settings.opponent);
    if (position) return { position };
    const review = this.review();
    const turn = review.turnAt(cursor);
    return (reviewing && review.doubt) || (turn && review.doubtAbout(turn));
  }

  async #appraise(position) {
    const [{ moves, start }, { opponent }] = [position, this.session.settings];
    const appraisals = await this.session.rules.ask("appraise", { moves, start, opponent });
    this.hasNetwork = appraisals.length > 0;
    if (this.hasNetwork) Object.assign(position, { appraisals, judge: opponent, branches: new Map() });
  }

  async #branch({ position, action }) {
    position.branches.set(action, await this.session.rules.after(position, action));
  }
}
