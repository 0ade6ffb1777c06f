// The engine for timed play, with a network that Python runs or one in the integer kernel.
#pragma once

#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "engine/engine.hpp"

namespace sparring::bindings {

// There is a thread for each evaluator.
template <Game G>
auto make_engine(const std::vector<engine::Evaluate<G>>& evaluators, int leaves, size_t bytes) {
  if (evaluators.empty() || (evaluators.size() > 1 && !StoneGame<G>) || leaves < 1) {
    throw std::invalid_argument("too few or too many threads or leaves");
  }
  return std::make_unique<engine::Engine<G>>(evaluators, leaves, bytes, poll_signals);
}

template <Game G>
engine::Evaluate<G> in_python(const py::function& evaluate) {
  return [evaluate](std::span<const G> positions, float* logits, float* values) {
    py::gil_scoped_acquire held;
    const auto states = Rules<G>::pack(positions.size(), [&](size_t i) { return positions[i]; });
    const auto [policy, value] =
        evaluate(states).template cast<std::pair<Array<float>, Array<float>>>();
    require_shape(policy, {std::ssize(positions), action_count(positions[0])}, "logits");
    require_shape(value, {std::ssize(positions)}, "values");
    std::copy_n(policy.data(), policy.size(), logits);
    std::copy_n(value.data(), value.size(), values);
  };
}

template <Game G>
void bind_engine(py::class_<Rules<G>>& game) {
  using Self = const Rules<G>&;
  py::class_<engine::Engine<G>>(game, "Engine", py::module_local());
  game.def("engine", [](Self, const py::function& evaluate, int threads, int leaves, size_t bytes) {
    return make_engine<G>(std::vector(threads, in_python<G>(evaluate)), leaves, bytes);
  });
  game.def("think", [](Self self, engine::Engine<G>& engine, const typename Rules<G>::States& state,
                       double usual, double most, int simulations, uint64_t seed) {
    const G position = self.unpack(state).at(0);
    const engine::SearchResult thought = [&] {
      Unlocked<G> unlocked;
      return engine.think(position, {usual, most, simulations}, seed);
    }();
    return py::make_tuple(thought.line, thought.value, thought.proven, thought.margin,
                          thought.visits, thought.simulations);
  });
}

}  // namespace sparring::bindings
