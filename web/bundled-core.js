// A bundled game's core in WebAssembly. It answers what sparring/play/browser/host.py answers for a served page.

const pickOne = (all) => all[Math.floor(Math.random() * all.length)];

export class BundledCore {
  constructor(native, catalog) {
    Object.assign(this, { native, catalog });
  }

  // Also makes it the position that the native calls work on.
  position({ moves, written = "" }) {
    const { native } = this;
    native.reset();
    if (!moves.every((action) => native.play(action))) throw new Error("those moves are not a legal game");
    const letters = new TextEncoder().encode(written);
    const room = native.writing(letters.length);
    new Uint8Array(native.memory.buffer).set(letters, room);
    const place = native.describe();
    return JSON.parse(new TextDecoder().decode(new Uint8Array(native.memory.buffer, place, native.described_bytes())));
  }

  roll({ moves }) {
    this.position({ moves });
    return this.native.roll(Math.random());
  }

  move({ moves, level }) {
    const { depth, blunders, vary, seconds } = this.catalog.levels[level];
    const { legal } = this.position({ moves });
    if (Math.random() < blunders) return pickOne(legal);
    if (moves.length >= vary) return this.native.choose(depth, seconds, BigInt(Math.floor(Math.random() * 2 ** 48)));
    const judged = this.appraise({ moves });
    return pickOne(judged.filter(({ value }) => value >= judged[0].value - this.catalog.judge.varied_loss)).action;
  }

  appraise({ moves }) {
    const { legal, mover } = this.position({ moves });
    const { depth, unit } = this.catalog.judge;
    const appraisals = legal.map((action) => {
      this.position({ moves: [...moves, action] });
      return { action, value: unit * (mover ? -1 : 1) * this.native.searched(depth), margin: null };
    });
    return appraisals.sort((a, b) => b.value - a.value);
  }
}
