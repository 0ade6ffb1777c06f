// The pattern network's integer kernel: for arrays of positions, and inside a search.
#pragma once

#include <chrono>

#include "bindings/arrays.hpp"
#include "bindings/engine.hpp"
#include "models/pattern/evaluator.hpp"
#include "models/pattern/instructions.hpp"
#include "search/batch_search.hpp"

namespace sparring::bindings {

template <StoneGame G>
struct Kernel {
  Kernel(const Encoder<G>& encoder, std::string_view packed, const std::string& instructions)
      : encoder(encoder), network(packed, forward(instructions)) {}

  static pattern::Forward* forward(const std::string& instructions) {
    for (const auto& [name, function] : pattern::instruction_sets()) {
      if (name == instructions) return function;
    }
    throw std::invalid_argument("this CPU does not have " + instructions);
  }

  py::tuple evaluate(const Array<uint64_t>& states) const {
    const auto positions = unpack_all<G>(states);
    Array<float> logits(Shape{states.shape(0), G::kActions}), values(states.shape(0));
    float *logits_out = logits.mutable_data(), *values_out = values.mutable_data();
    {
      py::gil_scoped_release unlocked;
      pattern::Evaluator<G>(network, encoder)(positions, logits_out, values_out);
    }
    return py::make_tuple(logits, values);
  }

  bool advance(BatchSearch<G>& search, double seconds) const {
    using Clock = std::chrono::steady_clock;
    py::gil_scoped_release unlocked;
    const auto end = Clock::now() + std::chrono::duration<double>(seconds);
    pattern::Evaluator<G> evaluator(network, encoder);
    std::vector<float> logits, values;
    while (const size_t rows = search.waiting()) {
      logits.resize(rows * G::kActions);
      values.resize(rows);
      evaluator({&search.leaf(0), rows}, logits.data(), values.data());
      search.advance(logits.data(), values.data());
      if (Clock::now() >= end) break;
    }
    return search.waiting() == 0;
  }

  auto new_engine(int threads, int leaves, size_t bytes) const {
    const engine::Evaluate<G> evaluator = pattern::Evaluator<G>(network, encoder);
    return make_engine<G>(std::vector(threads, evaluator), leaves, bytes);
  }

  Encoder<G> encoder;
  pattern::Network network;
};

template <StoneGame G>
void bind_kernel(py::class_<Rules<G>>& game) {
  py::class_<Kernel<G>>(game, "Kernel", py::module_local())
      .def(py::init<const Encoder<G>&, std::string_view, const std::string&>())
      .def("evaluate", &Kernel<G>::evaluate)
      .def("advance", &Kernel<G>::advance)
      .def("engine", &Kernel<G>::new_engine, py::keep_alive<0, 1>());
}

}  // namespace sparring::bindings
