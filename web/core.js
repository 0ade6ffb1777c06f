// The session in WebAssembly, native/wasm/module.cpp. It answers what sparring/play/browser/host.py answers for a served
// page.

// `network` names a file and the call that loads it. `patch` holds pairs of a word's place in it and its new value.
export async function loadCore(catalog, { file, runs, patch } = catalog.network) {
  const [code, network, changes] = await Promise.all(["core.wasm", file, patch].filter(Boolean).map(download));
  const clock_time_get = (clock, precision, place) => {
    new DataView(native.memory.buffer).setBigUint64(place, BigInt(Math.round(performance.now() * 1e6)), true);
    return 0;
  };
  // A user's game may print, which goes nowhere. 8 is the error for a file that is not open.
  const system = new Proxy({ clock_time_get, fd_write: () => 8, fd_prestat_get: () => 8 }, { get: (calls, name) => calls[name] ?? (() => 0) });
  const { instance } = await WebAssembly.instantiate(code, { wasi_snapshot_preview1: system });
  const native = instance.exports;
  const [core, { search, judge }] = [new Core(native, catalog), catalog];
  const [words, pairs] = [new Int32Array(network, 0, network.byteLength >> 2), new Int32Array(changes ?? 0)];
  for (let i = 0; i < pairs.length; i += 2) words[pairs[i]] = pairs[i + 1];
  native._initialize();
  core.send(Int32Array.from(catalog.parameters));
  native.open_game(crypto.getRandomValues(new BigInt64Array(1))[0]);
  core.send(new Uint8Array(network));
  native[`load_${runs}`]();
  native.seat(search.c_puct, search.fpu_reduction, search.prior_floor, judge.sims, judge.solve, judge.depth, judge.seconds, judge.varied_loss);
  return core;
}

async function download(name) {
  const reply = await fetch(new URL(name, import.meta.url)).catch(() => null);
  const data = reply?.ok && (await reply.arrayBuffer().catch(() => null));
  if (!data) throw new Error(`${name} could not be downloaded`);
  return data;
}

const utf8 = (text) => new TextEncoder().encode(text);

class Core {
  constructor(native, catalog) {
    Object.assign(this, { native, catalog });
  }

  send({ buffer, byteLength }) {
    const place = this.native.reserve(byteLength);
    new Uint8Array(this.native.memory.buffer).set(new Uint8Array(buffer, 0, byteLength), place);
  }

  #answer(place) {
    const bytes = new Uint8Array(this.native.memory.buffer, place);
    return JSON.parse(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
  }

  replay({ moves = [], start }) {
    this.send(Uint8Array.from([...new Uint8Array(Int32Array.from(moves).buffer), ...utf8(start ?? "")]));
    if (!this.native.replay(moves.length)) throw new Error("those moves are not a legal game");
    return this.native;
  }

  line(request) {
    return this.#answer(this.replay(request).line(request.first));
  }

  following(request) {
    return this.#answer(this.replay(request).following());
  }

  read({ text, number = 0 }) {
    this.send(utf8(text));
    return this.#answer(this.native.read_record(number));
  }

  write({ names, margin = null, ending = "", opening = 0, ...line }) {
    this.replay(line);
    this.send(utf8([...names, ending].map((each) => `${each.replaceAll("\n", " ")}\n`).join("")));
    return this.#answer(this.native.write_record(margin !== null, margin, opening));
  }

  roll(request) {
    return this.replay(request).roll();
  }

  move(request) {
    const { sims, solve, blunders, vary, seconds, depth } = this.catalog.levels[request.level] ?? {};
    const temperature = this.catalog.sampled[request.opponent]?.temperature ?? 0;
    return this.replay(request).move(request.moves.length, sims, solve, blunders, vary, seconds, depth, temperature);
  }

  appraise(request) {
    return this.#answer(this.replay(request).appraise(this.catalog.judge.unit));
  }
}
