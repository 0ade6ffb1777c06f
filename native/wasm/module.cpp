// The rules, searches and solver of the stone game named SPARRING_GAME, for web/core.js.
#include <optional>

#include "engine/engine.hpp"
#include "games/chosen.hpp"
#include "games/encoder.hpp"
#include "models/pattern/evaluator.hpp"
#include "search/search.hpp"
#include "wasm/exports.hpp"
#include "wasm/network.hpp"

namespace sparring::wasm {

using G = Chosen;

// The file that program.py writes: this, then the groups, the steps, the floats, and
// a pattern network for the integer kernel, which takes the place of steps.
struct Header {
  int32_t groups, steps;
  int32_t planes, policy, value;  // places among the floats
  int32_t packed_bytes;
};
struct Group {
  int32_t offset, size, cells[kMaxPatternCells];
};

std::vector<int32_t> file;
Header header;
float* floats;
std::optional<Encoder<G>> encoder;
std::optional<Network> network;
std::optional<pattern::Network> packed;
std::optional<pattern::Evaluator<G>> kernel;

G position;
Solver<G> solver;
Solution solution;
std::optional<Search<G>> search;
Decision<G> decision(G{});
std::optional<engine::Engine<G>> thinker;

void* EXPORT(reserve)(int bytes) {
  file.resize(bytes / sizeof(int32_t));
  return file.data();
}

void EXPORT(load)() {
  std::memcpy(&header, file.data(), sizeof header);
  auto* groups = reinterpret_cast<Group*>(file.data() + sizeof header / sizeof(int32_t));
  auto* steps = reinterpret_cast<Step*>(groups + header.groups);
  floats = reinterpret_cast<float*>(steps + header.steps);
  std::vector<std::vector<int>> cells;
  std::vector<int32_t> offsets;
  for (const Group& group : std::span(groups, header.groups)) {
    cells.emplace_back(group.cells, group.cells + group.size);
    offsets.push_back(group.offset);
  }
  encoder.emplace(cells, offsets);
  network.emplace(std::span(steps, header.steps), floats, G::kColumns);
  if (header.packed_bytes) {
    const auto* end = reinterpret_cast<const char*>(file.data() + file.size());
    packed.emplace(std::span(end - header.packed_bytes, end), pattern::forward_portable);
    kernel.emplace(*packed, *encoder);
  }
}

void EXPORT(reset)() { position = G{}; }
void EXPORT(arrange)(Cells first, Cells second, int mover) {
  position = G::arranged(first, second, mover);
}
bool EXPORT(is_legal)(int action) { return std::ranges::count(position.legal(), action) > 0; }
void EXPORT(play)(int action) { position = position.after(action); }
bool EXPORT(loses_by_force)(int action) {
  const G next = position.after(action);
  return next.mover() != position.mover() && !next.legal().empty() && forced_win(next) >= 0;
}
int EXPORT(mover)() { return position.mover(); }
int EXPORT(margin)() { return position.margin(); }
int EXPORT(stone)(int cell) {
  return static_cast<int>((position.stones(0) >> cell & 1) - (position.stones(1) >> cell & 1));
}

int EXPORT(solve)() { return (solution = solver.solve(position)).action; }
int EXPORT(solved_margin)() { return solution.margin; }

// A search is begin(), then evaluate() and advance() while waiting(), then decide().
void EXPORT(begin)(int simulations, double c_puct, double fpu_reduction, double prior_floor,
                   int varied_moves, int move_number, uint64_t seed) {
  search.emplace(SearchSettings{.algorithm = Algorithm::kPuct,
                                .simulations = simulations,
                                .explore = varied_moves > 0,
                                .c_puct = c_puct,
                                .fpu_reduction = fpu_reduction,
                                .sampled_moves = varied_moves,
                                .prior_floor = prior_floor},
                 seed);
  search->start(position, move_number, 1.0);
}
bool EXPORT(waiting)() { return !search->done(); }
uint64_t EXPORT(leaf)(int word) { return pack(search->leaf())[word]; }
float* EXPORT(logits)() { return floats + header.policy; }
float* EXPORT(value)() { return floats + header.value; }

void EXPORT(evaluate)() {
  if (kernel) return (*kernel)({&search->leaf(), 1}, logits(), value());
  static std::array<uint8_t, G::kPlanes * kCells<G>> planes;
  static std::vector<int32_t> patterns;
  patterns.resize(header.groups);
  encoder->encode(search->leaf(), planes.data(), patterns.data());
  std::ranges::copy(planes, floats + header.planes);
  network->run(patterns.data());
}
void EXPORT(advance)() { search->resume(logits(), value()); }

int EXPORT(decide)() { return (decision = search->decide()).action; }
float EXPORT(decided_value)() { return decision.value; }
int EXPORT(decided_visits)(int action) {
  return std::ranges::count(decision.position.legal(), action) ? decision.choice(action).visits : 0;
}

// The engine's move, which needs the kernel. A `varied` one is drawn in proportion to its visits,
// by `luck` from 0 to 1.
int EXPORT(think)(double seconds, bool varied, double luck) {
  constexpr size_t kBytes = 64 << 20;
  constexpr int kLeaves = 4;
  if (!thinker)
    thinker.emplace(std::vector<engine::Evaluate<G>>{*kernel}, kLeaves, kBytes, nullptr);
  const engine::SearchResult thought = thinker->think(position, {seconds, seconds, 1 << 30}, 0);
  double total = 0;
  for (const auto& [action, visits] : thought.visits) total += visits;
  luck *= total;
  for (const auto& [action, visits] : thought.visits) {
    if (varied && !thought.proven && (luck -= visits) < 0) return action;
  }
  return thought.line[0];
}

}  // namespace sparring::wasm
