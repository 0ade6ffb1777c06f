// Checkers' endgame tables, whose memory Python owns.
#pragma once

#include "bindings/bundled.hpp"
#include "games/checkers/retrograde.hpp"

namespace sparring::bindings {

using Material = std::array<int, 4>;
using Bytes = py::array_t<uint8_t, py::array::c_style>;

inline checkers::Slice slice_of(const Material& counts) {
  if (std::ranges::min(counts) < 0 ||
      counts[0] + counts[1] + counts[2] + counts[3] > checkers::kMostTablePieces) {
    throw std::invalid_argument("no such slice");
  }
  return {counts[0], counts[1], counts[2], counts[3]};
}

inline const checkers::Entry* entries_in(const Bytes& bytes, const checkers::Slice& slice) {
  require_shape(bytes, {static_cast<py::ssize_t>(slice.size())}, "a slice");
  return reinterpret_cast<const checkers::Entry*>(bytes.data());
}

template <std::same_as<checkers::Checkers> G>
void bind_tables(py::class_<Bundled<G>>& game) {
  using Self = Tables<G>&;
  py::class_<Tables<G>> tables(game, "Tables", py::module_local());
  tables.attr("most_pieces") = checkers::kMostTablePieces;
  tables.def(py::init<>());
  tables.def_static("size", [](const Material& counts) { return slice_of(counts).size(); });
  tables.def(
      "add",
      [](Self self, const Material& counts, const Bytes& bytes) {
        self.add(slice_of(counts), entries_in(bytes, slice_of(counts)));
      },
      py::arg("counts"), py::arg("bytes").noconvert(), py::keep_alive<1, 3>());
  tables.def("fill", [](Self self, const Material& counts, Bytes own, Bytes turned, int threads) {
    const checkers::Slice slice = slice_of(counts);
    Tables<G> with_these = self;
    with_these.add(slice, entries_in(own, slice));
    with_these.add(slice.turned(), entries_in(turned, slice.turned()));
    const auto writable = [](Bytes& bytes) {
      return reinterpret_cast<checkers::Entry*>(bytes.mutable_data());
    };
    const std::array entries = {writable(own), writable(turned)};
    py::gil_scoped_release released;
    checkers::fill(with_these, slice, entries, std::max(1, threads), poll_signals);
  });
  tables.def("probe", [](Self self, const Bundled<G>& of, const py::array& states) {
    const auto handles = of.plugin.unpack(states);
    return tabulate<G, int32_t>(handles.size(), {3}, [&](size_t i, int32_t* out) {
      const G& position = of.behind(handles[i]);
      const bool is_over = handles[i].legal().empty();
      const auto score = is_over ? outcome(handles[i]) * (kTableWin + 1) : self.score(position);
      out[0] = score.has_value();
      out[1] = score.value_or(0);
      out[2] = out[1] && !is_over ? self.entry(position)->distance() : 0;
    });
  });
}

}  // namespace sparring::bindings
