// Games of Hex are saved in SGF.
#pragma once

#include "games/hex/rules.hpp"
#include "records/stones.hpp"

namespace sparring::records {

class HexSgf : public Stones {
 public:
  explicit HexSgf(const any::Game& game) : Stones(game, std::type_identity<Hex>()) {}

  Text suffix() const override { return ".sgf"; }

  Claim claim(Text, Text text) const override {
    const auto root = sgf::root_of(text);
    return root && ((*root)["GM"] == "11" || (*root)["EV"].starts_with("hex")) ? Claim::kSure
                                                                               : Claim::kNo;
  }

  std::string write(const Played& played) const override {
    using sgf::property;
    std::string text = "(;FF[4]AP[Sparring]CA[UTF-8]GM[11]" + property("PB", played.names[0]) +
                       property("PW", played.names[1]);
    text += sgf::written_result(played, "") + property("SZ", std::to_string(rows));
    if (!played.start.empty())
      text += sgf::written_set_up(std::span(played.start).first(cells), played.start[cells],
                                  [&](int cell) { return names[cell]; });
    for (const Written& turn : written(played))
      text += sgf::written_move(turn.before.mover(), turn.name, turn.is_book);
    return text + ")\n";
  }
};

}  // namespace sparring::records

namespace sparring::hex {
using Records = records::HexSgf;
}
