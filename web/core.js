// The native core in WebAssembly. It answers what sparring/play/browser/host.py answers for a served page.
import { BundledCore } from "./bundled-core.js";

// `patch` holds pairs of a word's place in the network's file and its new value.
export async function loadCore(catalog, { network: file = "network.bin", patch } = {}) {
  const [code, network, changes] = await Promise.all(["core.wasm", file, patch].filter(Boolean).map(download));
  const clock_time_get = (clock, precision, place) => {
    new DataView(native.memory.buffer).setBigUint64(place, BigInt(Math.round(performance.now() * 1e6)), true);
    return 0;
  };
  // The C library asks for a few more system calls, which only a crash would make.
  const system = new Proxy({ clock_time_get }, { get: (calls, name) => calls[name] ?? (() => 0) });
  const { instance } = await WebAssembly.instantiate(code, { wasi_snapshot_preview1: system });
  const native = instance.exports;
  native._initialize();
  const place = native.reserve(network.byteLength);
  new Uint8Array(native.memory.buffer, place).set(new Uint8Array(network));
  const [words, pairs] = [new Int32Array(native.memory.buffer, place), new Int32Array(changes ?? 0)];
  for (let i = 0; i < pairs.length; i += 2) words[pairs[i]] = pairs[i + 1];
  native.load();
  return new (catalog.game.has_stones ? Core : BundledCore)(native, catalog);
}

async function download(name) {
  const reply = await fetch(new URL(name, import.meta.url)).catch(() => null);
  const data = reply?.ok && (await reply.arrayBuffer().catch(() => null));
  if (!data) throw new Error(`${name} could not be downloaded`);
  return data;
}

const draw = (count) => Math.floor(Math.random() * count);
const cellsOf = (diagram, stone) =>
  [...diagram.slice(0, -1)].reduce((cells, each, cell) => cells | (BigInt(each === stone) << BigInt(cell)), 0n);
const empties = (position) => position.board.filter((stone) => !stone).length;

class Core {
  constructor(native, catalog) {
    this.native = native;
    this.catalog = catalog;
  }

  // Also makes it the position that the native calls work on.
  position({ moves, start }) {
    const { native, catalog: { game } } = this;
    if (start) native.arrange(cellsOf(start, "X"), cellsOf(start, "O"), start.endsWith("O"));
    else native.reset();
    for (const action of moves) {
      if (!native.is_legal(action)) throw new Error("those moves are not a legal game");
      native.play(action);
    }
    return {
      board: game.cell_names.map((_, cell) => native.stone(cell)),
      mover: native.mover(),
      legal: [...game.action_names.keys()].filter((action) => native.is_legal(action)),
      margin: native.margin(),
    };
  }

  move({ moves, start, opponent, level }) {
    const sampled = this.catalog.sampled[opponent];
    if (sampled) return this.sample({ moves, start }, sampled.temperature);
    const { sims, solve, blunders, vary, seconds } = this.catalog.levels[level];
    const position = this.position({ moves, start });
    if (Math.random() < blunders) return position.legal[draw(position.legal.length)];
    if (empties(position) <= solve) return this.native.solve();
    if (!sims) return this.native.think(seconds, moves.length < vary, Math.random());
    return this.search({ sims, vary, moveNumber: moves.length, seed: draw(2 ** 48) });
  }

  // A move drawn from the policy, as sparring/play/players/sampling.py draws one.
  sample({ moves, start }, temperature) {
    const { legal: all } = this.position({ moves, start });
    const safe = all.filter((action) => !this.native.loses_by_force(action));
    const legal = safe.length ? safe : all;
    if (legal.length === 1) return legal[0];
    const logits = this.logits();
    const noisy = legal.map((action) => logits[action] / temperature - Math.log(-Math.log(Math.random())));
    return legal[noisy.indexOf(Math.max(...noisy))];
  }

  // Of the current position, which is the first leaf of any search.
  logits() {
    const { native, catalog: { game } } = this;
    native.begin(1, 1, 0, 0, 0, 0, 0n);
    native.evaluate();
    return new Float32Array(native.memory.buffer, native.logits(), game.action_names.length);
  }

  appraise({ moves, start }) {
    const { native, catalog: { judge } } = this;
    const before = this.position({ moves, start });
    const appraisals = before.legal.map((action) => {
      const after = this.position({ moves: [...moves, action], start });
      const sign = after.mover === before.mover ? 1 : -1;
      if (empties(before) > judge.solve && after.legal.length) {
        this.search({ sims: judge.sims });
        return { action, value: sign * native.decided_value(), margin: null };
      }
      native.solve();
      const margin = sign * native.solved_margin() || 0;
      return { action, value: Math.sign(margin), margin };
    });
    return appraisals.sort((a, b) => b.value - a.value || b.margin - a.margin);
  }

  search({ sims, vary = 0, moveNumber = 0, seed = 0, evaluate = this.native.evaluate }) {
    const { native, catalog: { search } } = this;
    native.begin(sims, search.c_puct, search.fpu_reduction, search.prior_floor, vary, moveNumber, BigInt(seed));
    while (native.waiting()) {
      evaluate();
      native.advance();
    }
    return native.decide();
  }
}
