// The searches, and the networks that they call. _core.pyi describes them.
#pragma once

#include "bindings/rules.hpp"
#include "models/instructions.hpp"
#include "models/pattern/network.hpp"
#include "models/resnet/network.hpp"

namespace sparring::bindings {

inline SearchSettings read_settings(const py::object& config, bool explore) {
  const auto name = config.attr("algorithm").cast<std::string>();
  return {.algorithm = name == "gumbel" ? Algorithm::kGumbel
                       : name == "puct" ? Algorithm::kPuct
                                        : Algorithm::kNone,
          .simulations = config.attr("simulations").cast<int>(),
          .explore = explore,
          .root_moves = config.attr("root_moves").cast<int>(),
          .visit_offset = config.attr("visit_offset").cast<double>(),
          .value_scale = config.attr("value_scale").cast<double>(),
          .c_puct = config.attr("c_puct").cast<double>(),
          .fpu_reduction = config.attr("fpu_reduction").cast<double>(),
          .dirichlet_alpha = config.attr("dirichlet_alpha").cast<double>(),
          .dirichlet_fraction = config.attr("dirichlet_fraction").cast<double>(),
          .sampled_moves = config.attr("sampled_moves").cast<int>(),
          .temperature = config.attr("temperature").cast<double>(),
          .opening_temperature = config.attr("opening_temperature").cast<double>(),
          .opening_value_scale = config.attr("opening_value_scale").cast<double>(),
          .opening_plies = config.attr("opening_plies").cast<int>(),
          .prior_floor = config.attr("prior_floor").cast<double>(),
          .decided_value = config.attr("decided_value").cast<double>()};
}

inline py::array stored_states(Self game, const std::vector<uint64_t>& words) {
  return new_states(game, words.size() / game.stored_words, game.stored_words, [&](uint64_t* out) {
    if (game.has_handles) {  // which pass into the array, in place of whatever it began with
      for (size_t i = 0; i < words.size(); ++i) Py_XDECREF(reinterpret_cast<PyObject*>(out[i]));
    }
    std::ranges::copy(words, out);
  });
}

inline py::dict columns(Self game, const any::Played& played) {
  using namespace py::literals;
  return py::dict(
      "state"_a = stored_states(game, played.state), "value"_a = to_array(played.value),
      "action"_a = to_array(played.action), "legal_count"_a = to_array(played.legal_count),
      "legal"_a = to_array(played.legal), "probability"_a = to_array(played.probability),
      "visits"_a = to_array(played.visits), "version"_a = to_array(played.version),
      "moves"_a = to_array(played.moves), "move_count"_a = to_array(played.move_count),
      "length"_a = to_array(played.length), "opening_moves"_a = to_array(played.opening_moves),
      "final_state"_a = stored_states(game, played.final_state));
}

inline Shape values_shape(py::ssize_t rows, int values) {
  return values == 1 ? Shape{rows} : Shape{rows, values};
}

// Of a game or of an evaluator.
template <class Searcher>
py::dict sampled_search(const Searcher& searcher, Self game, Given given, int simulations,
                        int samples, bool trees_apart, uint64_t seed) {
  const States states(game, given);
  any::Played played;
  {
    const Unlocked unlocked(game);
    played =
        searcher.sampled_search(states, {simulations, samples, trees_apart}, seed, poll_signals);
  }
  return columns(game, played);
}

inline void require_answers(Self game, size_t rows, const py::array& logits,
                            const py::array& values) {
  if (rows) require_shape(logits, {py::ssize_t(rows), game.actions}, "logits");
  if (rows) require_shape(values, values_shape(rows, game.values), "values");
}

inline void bind_searches(py::module_& module, py::class_<Game>& game) {
  using any::Starts, any::Searches, any::BatchSearch, any::SelfPlay;
  py::class_<Starts>(module, "Starts", py::module_local())
      .def("set_opening_moves", &Starts::set_opening_moves)
      .def("set_share", &Starts::set_share)
      .def("queued", &Starts::queued)
      .def("push", &Starts::push);
  py::class_<Searches>(module, "Searches", py::module_local())
      .def("leaves",
           [](const Searches& self) {
             return new_states(self.game, self.waiting(), self.game.stored_words,
                               [&](uint64_t* rows) { self.write_leaves(rows); });
           })
      .def(
          "advance",
          [](Searches& self, const Array<float>& logits, const Array<float>& values,
             int32_t version) {
            require_answers(self.game, self.waiting(), logits, values);
            const Unlocked unlocked(self.game);
            self.advance(logits.data(), values.data(), version);
          },
          py::arg("logits"), py::arg("values"), py::arg("version") = 0);
  py::class_<BatchSearch, Searches>(module, "BatchSearch", py::module_local())
      .def("hurry", &BatchSearch::hurry)
      .def("decisions", [](BatchSearch& self) { return columns(self.game, self.decisions()); });
  py::class_<SelfPlay, Searches>(module, "SelfPlay", py::module_local())
      .def("set_games_in_flight", &SelfPlay::set_games_in_flight)
      .def("set_opening_temperature", &SelfPlay::set_opening_temperature)
      .def("set_simulations", &SelfPlay::set_simulations)
      .def("finished", &SelfPlay::finished)
      .def("searched", &SelfPlay::searched)
      .def("take",
           [](SelfPlay& self, size_t limit) { return columns(self.game, self.take(limit)); });

  game.def("possible", [](Self self, Given state, size_t count, uint64_t seed) {
    const States states(self, state);
    if (self.ask(states.first(), Fact::kOver) || self.ask(states.first(), Fact::kMover) == kChance)
      throw std::invalid_argument("no player is to move");
    Random random(seed);
    return stored_states(self, self.possible(states.first(), count, random));
  });
  game.def("sampled_search",
           [](Self self, Given states, int simulations, int samples, bool apart, uint64_t seed) {
             return sampled_search(self, self, states, simulations, samples, apart, seed);
           });
  game.def(
      "starts",
      [](Self self, int opening_moves) {
        auto starts = self.starts();
        starts->set_opening_moves(opening_moves);
        return starts;
      },
      py::arg("opening_moves") = 0, py::keep_alive<0, 1>());
  game.def(
      "self_play",
      [](Self self, const py::object& config, Starts& starts, uint64_t seed) {
        return self.self_play(read_settings(config, true), starts, seed);
      },
      py::keep_alive<0, 3>());
  game.def(
      "batch_search",
      [](Self self, Given given, const Array<int64_t>& move_numbers, const py::object& config,
         bool explore, uint64_t seed, int width, const BatchSearch* earlier) {
        const States states(self, given);
        require_shape(move_numbers, {states.size}, "move_numbers");
        return self.batch_search(states, move_numbers.data(), read_settings(config, explore), seed,
                                 width, earlier);
      },
      py::keep_alive<0, 1>());
}

inline any::Evaluate in_python(Self game, const py::function& evaluate) {
  // Shared, since copying a Python object needs the GIL.
  return [&game, evaluate = std::make_shared<py::function>(evaluate)](
             size_t rows, const auto& write, float* logits, float* values) {
    const py::gil_scoped_acquire held;
    const auto answer = (*evaluate)(new_states(game, rows, game.stored_words, write));
    const auto [policy, value] = answer.template cast<std::pair<Array<float>, Array<float>>>();
    require_answers(game, rows, policy, value);
    std::copy_n(policy.data(), policy.size(), logits);
    std::copy_n(value.data(), value.size(), values);
  };
}

inline InstructionSet instructions_named(const std::string& name) {
  for (const InstructionSet& each : instruction_sets()) {
    if (each.name == name) return each;
  }
  throw std::invalid_argument("this CPU does not have " + name);
}

// `build` is the member of an InstructionSet that runs such a network.
template <class Network>
void bind_kernel(py::module_& module, const char* name, auto build) {
  py::class_<Network, std::shared_ptr<Network>>(module, name, py::module_local())
      .def(py::init([build](std::string_view packed, const std::string& instructions) {
        return std::make_shared<Network>(packed, instructions_named(instructions).*build);
      }))
      .def("__call__",
           [](const Network& self, const Array<float>& observations) {
             const py::ssize_t count = observations.shape(0), numbers = self.header.numbers;
             if (observations.size() != count * numbers) throw std::invalid_argument("wrong shape");
             Array<float> logits(Shape{count, self.header.actions});
             Array<float> values(values_shape(count, self.header.values));
             evaluate(self, observations.data(), count, logits.mutable_data(),
                      values.mutable_data());
             return py::make_tuple(logits, values);
           })
      .def(
          "evaluator", [](std::shared_ptr<Network> self, Self game) { return game.kernel(self); },
          py::keep_alive<0, 2>());
}

// From a sparring.play.analysis.Analysis, or None.
inline Analysis as_analysis(const py::object& asked) {
  if (asked.is_none()) return {};
  return {asked.attr("among").cast<std::vector<int>>(), asked.attr("lines").cast<int>(),
          asked.attr("exhaustive").cast<bool>()};
}

inline py::list as_tuples(const std::vector<Variation>& variations) {
  py::list tuples;
  for (const Variation& each : variations)
    tuples.append(py::make_tuple(each.line, each.score, each.plies_left, each.visits, each.prior));
  return tuples;
}

inline void bind_evaluators(py::module_& module, py::class_<Game>& game) {
  using any::Engine, any::Evaluator;
  py::class_<Engine>(module, "Engine", py::module_local())
      .def("think", [](Engine& self, Given state, double usual, double most, int simulations,
                       uint64_t seed, const py::object& asked) {
        const States states(self.game, state);
        const engine::Limits limits{usual, most, simulations, as_analysis(asked)};
        std::optional<py::gil_scoped_release> released;
        if (self.game.most_threads > 1) released.emplace();
        const auto thought = self.think(states.first(), limits, seed);
        released.reset();
        return py::make_tuple(thought.line, thought.value, thought.proven, thought.margin,
                              thought.visits, thought.simulations, as_tuples(thought.variations));
      });
  py::class_<Evaluator>(module, "Evaluator", py::module_local())
      .def("__call__",
           [](const Evaluator& self, Given given) {
             const States states(self.game, given);
             Array<float> logits(Shape{states.size, self.game.actions});
             Array<float> values(values_shape(states.size, self.game.values));
             {
               const Unlocked unlocked(self.game);
               self.evaluate(states, logits.mutable_data(), values.mutable_data());
             }
             return py::make_tuple(logits, values);
           })
      .def("sampled_search",
           [](const Evaluator& self, Given states, int simulations, int samples, bool apart,
              uint64_t seed) {
             return sampled_search(self, self.game, states, simulations, samples, apart, seed);
           })
      .def("advance",
           [](const Evaluator& self, any::BatchSearch& searches, double seconds) {
             const Unlocked unlocked(self.game);
             return self.advance(searches, seconds);
           })
      .def("play",
           [](const Evaluator& self, any::SelfPlay& games, int32_t version, double seconds,
              size_t enough) {
             const Unlocked unlocked(self.game);
             return self.play(games, version, seconds, enough);
           })
      .def(
          "engine",
          [](const Evaluator& self, int threads, int leaves, size_t bytes) {
            return self.engine(threads, leaves, bytes, poll_signals);
          },
          py::keep_alive<0, 1>());

  game.def(
      "evaluator",
      [](Self self, const py::function& evaluate) {
        return self.evaluator(in_python(self, evaluate));
      },
      py::keep_alive<0, 1>());

  bind_kernel<pattern::Network>(module, "Network", &InstructionSet::pattern);
  bind_kernel<resnet::Network>(module, "ResNet", &InstructionSet::resnet);
}

}  // namespace sparring::bindings
