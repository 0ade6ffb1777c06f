// The module sparring._holdem, which _holdem.pyi describes.
#include "bindings/arrays.hpp"
#include "games/holdem/by_boards.hpp"
#include "games/holdem/full_width.hpp"
#include "games/holdem/response.hpp"
#include "games/holdem/sampled.hpp"

namespace sparring::holdem {
namespace {

namespace py = pybind11;
using bindings::Array, bindings::require_shape, bindings::Shape;
using Unlocked = py::call_guard<py::gil_scoped_release>;
template <class T>
using Kept = py::array_t<T, py::array::c_style>;  // is never copied, so a pointer to it stays good

// An array [N, width] that fill(position, out) writes. A player is to move in each position.
template <class Fill>
Array<float> for_movers(const Betting& start, const Array<uint64_t>& rows, int width, Fill fill) {
  const py::ssize_t count = rows.ndim() ? rows.shape(0) : 0;
  require_shape(rows, {count, Holdem::kWords}, "states");
  Array<float> results(Shape{count, width});
  float* out = results.mutable_data();
  const py::gil_scoped_release unlocked;
  for (py::ssize_t i = 0; i < count; ++i) {
    const Holdem position =
        Holdem(start).unpack({rows.data() + i * Holdem::kWords, Holdem::kWords});
    if (position.over() || position.mover() == kChance)
      throw std::invalid_argument("no player is to move");
    fill(position, out + i * width);
  }
  return results;
}

void bind_cards(py::module_& module) {
  module.def("worths", [](const Array<uint8_t>& cards) {
    if (cards.ndim() != 2) throw std::invalid_argument("cards must have two axes");
    const py::ssize_t count = cards.shape(0), size = cards.shape(1);
    Array<uint32_t> worths(count);
    const uint8_t* card = cards.data();
    for (uint32_t& worth : std::span(worths.mutable_data(), count)) {
      Cards hand = 0;
      for (const uint8_t* end = card + size; card < end; ++card) hand |= only(*card % kDeck);
      worth = worth_of(hand);
    }
    return worths;
  });
  py::class_<Betting>(module, "Limit", py::module_local())
      .def(py::init<int, int>())
      .def("table_shape",
           [](const Betting& start, int recall) {
             const Tree tree(start, recall);
             return std::pair(tree.columns, tree.slots);
           })
      .def("strengths",
           [](const Betting& start, const Array<uint64_t>& rows, int samples) {
             Deal last;
             float strength = 0;
             return for_movers(start, rows, 1, [&](const Holdem& position, float* out) {
               const Deal seen = position.deal().canonical(position.side(), start.players);
               if (std::exchange(last, seen) != seen)
                 strength = hand_strength(seen, start, samples);
               *out = strength;
             });
           })
      .def("betting", [](const Betting& start, const Array<uint64_t>& rows) {
        const py::ssize_t count = rows.ndim() ? rows.shape(0) : 0;
        require_shape(rows, {count, Holdem::kWords}, "states");
        Array<int> numbers(Shape{count, 3 + kMostSeats});
        int* out = numbers.mutable_data();
        for (py::ssize_t i = 0; i < count; ++i) {
          const Betting now = Holdem(start).unpack({rows.data(i), Holdem::kWords}).betting();
          for (const int each : {now.round, now.raises, now.folded}) *out++ = each;
          out = std::ranges::copy(now.spent, out).out;
        }
        return numbers;
      });
}

void bind_buckets(py::module_& module) {
  module.attr("FEATURES") = kFeatures;
  module.def("boards", [](int round) {
    const Boards& boards = Boards::of(round);
    std::vector<int> cards;
    for (const Cards board : boards.canonical) {
      for (int card = 0; card < kDeck; ++card) {
        if (board & only(card)) cards.push_back(card);
      }
    }
    return std::pair(Array<int>(Shape{boards.size(), kBoardCards.at(round)}, cards.data()),
                     bindings::to_array(boards.copies));
  });
  module.def("features", [](int rounds, int round, bool means_only, int number) {
    const Cards board = Boards::of(round).canonical.at(number);
    std::vector<Feature> found;
    {
      const py::gil_scoped_release unlocked;
      HandFeatures all;
      find_features(rounds, round, means_only, board, all);
      for (int hand = 0; hand < kHands; ++hand) {
        if (!(board & Pairs::all().cards[hand])) found.push_back(all[hand]);
      }
    }
    return Array<int16_t>(Shape{std::ssize(found), kFeatures},
                          reinterpret_cast<int16_t*>(found.data()));
  });
  module.def("nearest", [](const Array<int16_t>& centres, const Array<int16_t>& points) {
    const py::ssize_t count = points.size() / kFeatures;
    Array<int> found(Shape{2, count});
    int* out = found.mutable_data();
    const py::gil_scoped_release unlocked;
    const Centres all({centres.data(), size_t(centres.size())});
    for (py::ssize_t i = 0; i < count && all.count; ++i) {
      Feature point;
      std::memcpy(&point, points.data() + i * kFeatures, sizeof point);
      std::tie(out[i], out[count + i]) = all.nearest(point);
    }
    return found;
  });
  py::class_<Buckets, std::shared_ptr<Buckets>>(module, "Buckets", py::module_local())
      .def(py::init([](int rounds, int round, bool means_only, const Array<int16_t>& centres) {
        return std::make_shared<Buckets>(rounds, round, means_only,
                                         std::span(centres.data(), centres.size()));
      }))
      .def_property_readonly("rows", &Buckets::rows)
      .def_property_readonly("boards", [](const Buckets& buckets) { return buckets.boards.size(); })
      .def(
          "fill",
          [](const Buckets& buckets, int first, int end) {
            for (; first < std::min(end, buckets.boards.size()); ++first) buckets.numbers(first);
          },
          Unlocked())
      .def("table",
           [](const py::object& self) {
             const auto& buckets = self.cast<const Buckets&>();
             return Kept<uint16_t>(Shape{buckets.boards.size(), kHands}, buckets.table(), self);
           })
      .def(
          "use",
          [](Buckets& buckets, const Kept<uint16_t>& table) {
            require_shape(table, {buckets.boards.size(), kHands}, "the table");
            buckets.use(table.data());
          },
          py::arg().noconvert(), py::keep_alive<1, 2>())
      .def("row", [](const Buckets& buckets, int card, int other, const std::vector<int>& cards) {
        Cards board = 0;
        for (const int each : cards) board |= only(each % kDeck);
        if (std::popcount(board) != std::popcount(buckets.boards.canonical[0]) ||
            card % kDeck == other % kDeck)
          throw std::invalid_argument("that is no hand of this round");
        return buckets.on(board)[hand_of(card % kDeck, other % kDeck)];
      });
  py::class_<Abstraction>(module, "Abstraction", py::module_local())
      .def(py::init(
               [](const Betting& start, int recall, std::vector<std::shared_ptr<Buckets>> buckets) {
                 return Abstraction{Tree(start, recall), std::move(buckets)};
               }),
           py::keep_alive<1, 4>());
}

Shape table_shape(const Abstraction& abstraction, int round) {
  return {abstraction.buckets.at(round)->rows(), abstraction.tree.columns[round], 2};
}

void bind_solvers(py::module_& module) {
  using Made = std::unique_ptr<Solver>;
  py::class_<Solver>(module, "Solver", py::module_local())
      .def("numbers",
           [](const py::object& self) {
             const std::span<float> numbers = self.cast<Solver&>().numbers();
             return Kept<float>(numbers.size(), numbers.data(), self);
           })
      .def("run", &Solver::run, Unlocked())
      .def("table", [](Solver& solver, int round) {
        Kept<uint8_t> table(table_shape(solver.abstraction, round));
        auto* out = reinterpret_cast<Entry*>(table.mutable_data());
        const py::gil_scoped_release unlocked;
        solver.write(round, out);
        return table;
      });
  module.def(
      "discounted_cfr",
      [](const Abstraction& game, int threads, double alpha, double beta, double gamma) -> Made {
        return std::make_unique<FullWidthSolver>(game, threads,
                                                 tabular::Powers{alpha, beta, gamma});
      },
      py::keep_alive<0, 1>());
  module.def(
      "board_cfr",
      [](const Abstraction& game, int threads) -> Made {
        return std::make_unique<BoardSolver>(game, threads);
      },
      py::keep_alive<0, 1>());
  module.def(
      "monte_carlo_cfr",
      [](const Abstraction& game, int threads) -> Made {
        return std::make_unique<SampledSolver>(game, threads, std::nullopt);
      },
      py::keep_alive<0, 1>());
  module.def(
      "smooth_uct",
      [](const Abstraction& game, int threads, float exploration, float least,
         float decay) -> Made {
        return std::make_unique<SampledSolver>(game, threads,
                                               tabular::Smoothing{exploration, least, decay});
      },
      py::keep_alive<0, 1>());
}

void bind_play(py::module_& module) {
  py::class_<Strategy>(module, "Strategy", py::module_local())
      .def(py::init([](const Abstraction& abstraction, const py::tuple& tables) {
             Strategy strategy{abstraction, {}};
             for (int round = 0; round < abstraction.start().rounds; ++round) {
               if (!py::isinstance<Kept<uint8_t>>(tables[round]))
                 throw std::invalid_argument("a table must have bytes");
               const auto table = tables[round].cast<Kept<uint8_t>>();
               require_shape(table, table_shape(abstraction, round), "a table");
               strategy.tables.push_back(reinterpret_cast<const Entry*>(table.data()));
             }
             return strategy;
           }),
           py::keep_alive<1, 2>(), py::keep_alive<1, 3>())
      .def("chances",
           [](const Strategy& strategy, const Array<uint64_t>& rows) {
             return for_movers(strategy.abstraction.start(), rows, kMoves,
                               [&](const Holdem& position, float* out) {
                                 std::ranges::copy(
                                     strategy.mix(strategy.abstraction.tree.at(position.history()),
                                                  position.deal()),
                                     out);
                               });
           })
      .def("checked_down", [](const Strategy& strategy, const Array<uint64_t>& rows, int samples) {
        const Betting& start = strategy.abstraction.start();
        return for_movers(start, rows, start.players, [&](const Holdem& position, float* out) {
          const auto chips = strategy.checked_down(position, samples);
          for (int i = 0; i < start.players; ++i)
            out[i] = chips[(position.side() + i) % start.players];
        });
      });
  const Shape shape = {2, kStartingHands, kLanes};
  py::class_<Response>(module, "Response", py::module_local())
      .def(py::init([](const Strategy& strategy) {
             return std::make_unique<Response>(strategy.abstraction.start(), &strategy, Ask());
           }),
           py::keep_alive<1, 2>())
      .def(py::init([](const Betting& start, py::function chances) {
        return std::make_unique<Response>(
            start, nullptr, [=](std::span<const Packed> positions, Mix* out) {
              const py::gil_scoped_acquire locked;
              const py::ssize_t count = positions.size();
              const Array<float> found =
                  chances(Array<uint64_t>(Shape{count, Holdem::kWords},
                                          reinterpret_cast<const uint64_t*>(positions.data())));
              require_shape(found, {count, kMoves}, "the chances");
              std::memcpy(out, found.data(), found.nbytes());
            });
      }))
      .def("on_flop",
           [=](const Response& response, const std::vector<int>& board, int first) {
             Response::BySeat values;
             {
               const py::gil_scoped_release unlocked;
               values = response.on_flop(board, first);
             }
             return Array<float>(shape, reinterpret_cast<const float*>(&values));
           })
      .def("payoffs",
           [=](const Response& response, const Array<float>& flops, int first) {
             require_shape(flops, shape, "the flops' values");
             Response::BySeat values;
             std::memcpy(&values, flops.data(), sizeof values);
             return response.payoffs(values, first);
           })
      .def("stop", [](Response& response) { response.stopped = true; });
}

void bind(py::module_& module) {
  bind_cards(module);
  bind_buckets(module);
  bind_solvers(module);
  bind_play(module);
}

}  // namespace

PYBIND11_MODULE(SPARRING_MODULE, module) { bind(module); }

}  // namespace sparring::holdem
