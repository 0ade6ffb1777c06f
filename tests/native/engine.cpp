// Plays the engine against itself on several threads, for test_portability.py's sanitizers. It
// fails if a solved ending's margin is not the solver's.
#include "engine/engine.hpp"

#include <cstdio>

#include "games/chosen.hpp"

using namespace sparring;

void evaluate(std::span<const Chosen> positions, float* logits, float* values) {
  for (const Chosen& position : positions) {
    Random random(position.stones(0) * 3 + position.stones(1));
    for (int action = 0; action < Chosen::kActions; ++action) *logits++ = random.uniform() * 4;
    *values++ = random.uniform() * 2 - 1;
  }
}

int main() {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  int solved = 0;
  for (const size_t bytes : {1 << 16, 1 << 24}) {
    const std::vector<engine::Evaluate<Chosen>> threads(4, evaluate);
    engine::Engine<Chosen> engine(threads, 4, bytes, nullptr);
    for (Chosen position; !position.legal().empty();) {
      const engine::SearchResult thought = engine.think(position, {kNever, kNever, 700}, 0);
      if (thought.margin && *thought.margin != Solver<Chosen>().solve(position).margin) return 1;
      solved += thought.margin.has_value();
      position = position.after(thought.line[0]);
    }
  }
  std::printf("%d\n", solved);
}
