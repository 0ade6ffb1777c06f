// Games of Othello are saved in GGF.
#pragma once

#include "games/othello/rules.hpp"
#include "records/stones.hpp"

namespace sparring::records {

template <int kSize>
class OthelloGgf : public Stones {
 public:
  explicit OthelloGgf(const any::Game& game) : Stones(game, std::type_identity<Othello<kSize>>()) {}

  Text suffix() const override { return ".ggf"; }

  std::string write(const Played& played) const override {
    using ggf::property;
    const std::string book =
        played.opening ? std::string(ggf::kBook) + std::to_string(played.opening) : "";
    std::string text = "(;GM[Othello]" + property("PC", std::string(ggf::kPlace) + book);
    text += property("PB", played.names[0]) + property("PW", played.names[1]);
    if (played.clock)
      text += property("TI", ggf::written_clock((*played.clock)[0], (*played.clock)[1]));
    if (const auto margin = played.margin) {
      const char* how = played.ending.empty() ? "" : played.ending == kTime ? ":t" : ":r";
      text += property("RE", (*margin < 0 ? "" : "+") + decimal(*margin, 3, false) + how);
    }
    const std::string size = std::to_string(rows),
                      board = replaced(*notation(game.layout(start(played.start))), "X", "*");
    text += property("TY", size) +
            property("BO", size + " " + board.substr(0, cells) + " " + board.back());
    for (size_t ply = 0; const Written& turn : written(played)) {
      const auto seconds = ply < played.seconds.size() ? played.seconds[ply] : std::nullopt;
      const std::string move =
          upper(turn.name.substr(0, 2)) + (seconds ? "//" + decimal(*seconds, 3, false) : "");
      text += property(turn.before.mover() ? "W" : "B", move);
      ++ply;
    }
    return text + ";)\n";
  }
};

}  // namespace sparring::records

namespace sparring::othello {
using Records = records::OthelloGgf<8>;
}
