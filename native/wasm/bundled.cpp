// The rules and the classic player of the bundled game named SPARRING_GAME, for
// web/bundled-core.js.
#include <optional>

#include "games/chosen.hpp"
#include "games/replayed.hpp"
#include "models/classic/value_search.hpp"
#include "wasm/exports.hpp"

namespace sparring::wasm {

using G = Chosen;

// The stages, the hidden units, and then the weights.
std::vector<int32_t> file;
std::optional<FeatureValue<G>> model;
Replayed<G> line;
std::string written, described;

void* EXPORT(reserve)(int bytes) {
  file.resize(bytes / sizeof(int32_t));
  return file.data();
}

void EXPORT(load)() {
  const std::span weights = model.emplace(file[0], file[1]).weights();
  std::memcpy(weights.data(), &file[2], weights.size_bytes());
}

void EXPORT(reset)() { line = Replayed<G>(); }
bool EXPORT(play)(int action) { return line.play(action); }

// Room for a turn as someone wrote it, which describe() then looks for.
char* EXPORT(writing)(int bytes) {
  written.resize(bytes);
  return written.data();
}
const char* EXPORT(describe)() { return (described = line.describe(written)).data(); }
int EXPORT(described_bytes)() { return described.size(); }

int EXPORT(roll)(double quantile) { return line.legal()[outcome_at(line.position(), quantile)]; }

// With `seconds`, it goes as deep as it can.
int EXPORT(choose)(int depth, double seconds, uint64_t seed) {
  ValueSearch<G> search(*model, seconds > 0 ? ValueSearch<G>::kDeepest : depth);
  Random random(seed);
  search.remember(line.earlier());
  return search.choose(line.position(), seconds, random)[0];
}

// For player 0.
float EXPORT(searched)(int depth) {
  if (line.is_repeated()) return 0;
  ValueSearch<G> search(*model, depth);
  search.remember(line.earlier());
  return search.value(line.position());
}

}  // namespace sparring::wasm
