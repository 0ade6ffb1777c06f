// Chess. A third repetition and fifty moves without progress draw at once, with no claim.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "games/built_in.hpp"
#include "games/chess/exchange.hpp"
#include "games/chess/moves.hpp"

namespace sparring::chess {

class Chess {
 public:
  static constexpr const char* kName = "chess";
  static constexpr std::array kSides = {"white", "black"};
  static constexpr int kActions = 64 * kKinds, kMostLegal = 256;
  static constexpr int kRepetitions = 3;
  static constexpr int kQuietPlies = 100;  // with no capture and no pawn's move, that draw the game
  static constexpr int kPieces = 12, kMarks = 2;
  static constexpr int kMoveKinds = 6 * 64;
  static constexpr std::array kShape = {16, 8, 8};
  using Actions = ActionList<kMostLegal>;

  // As the rule of repetition has it.
  bool operator==(const Chess& other) const {
    return board_ == other.board_ && rights_ == other.rights_ && side_ == other.side_;
  }

  const Board& pieces() const { return board_; }  // as the mover sees it
  Squares castling_rooks() const { return rights_ & (kRank1 | kRank8); }
  int mover() const { return side_; }
  bool in_check() const { return in_check_; }
  int reversible_plies() const { return quiet_; }

  bool over() const { return quiet_ >= kQuietPlies || lacks_material() || !can_move(); }

  Actions legal() const {
    Actions actions;
    if (quiet_ >= kQuietPlies || lacks_material()) return actions;
    add_moves(~Squares{0}, true, actions);
    each_castling(board_, rights_, [&](int action) { actions.push_back(action); });
    return actions;
  }

  // What a quiescence search tries: captures and promotions to a queen, or only captures of the
  // piece that has just moved.
  Actions captures(bool only_back) const {
    Actions actions;
    add_moves(only_back ? only(arrived_) : board_.other, false, actions);
    return actions;
  }

  // For ordering moves: the larger victim first, and then the smaller attacker. 0 for a quiet move.
  int promise(int action) const {
    if (!(only(destination(action)) & (board_.other | kRank8))) return 0;
    const int piece = board_.at(origin(action)), victim = board_.at(destination(action));
    const bool queens = is_promotion(action) && promotion(action) == kQueen;
    return (victim == kNoPiece ? 0 : 8 * (victim + 1) + kKing - piece) + 8 * kQueen * queens;
  }

  // Whether it wins at least so many hundredths of a pawn, once both sides have made the captures
  // on its square that pay. A promotion is given the benefit of the doubt.
  bool gains(int action, int least) const {
    if (is_promotion(action)) return true;
    return exchange_gains(board_, origin(action), destination(action), least);
  }

  int move_kind(int action) const { return 64 * board_.at(origin(action)) + destination(action); }
  // An action that leaves the board is never legal, and stands for some square.
  static std::array<int, 2> cells_of(int action) {
    return {origin(action), destination(action) & 63};
  }

  bool is_promotion(int action) const {
    return board_.kinds[kPawn] & only(origin(action)) && only(destination(action)) & kRank8;
  }

  Chess after(int action) const {
    const int from = origin(action), to = destination(action), piece = board_.at(from);
    Chess next = *this;
    Board& board = next.board_;
    const Squares taken =
        piece == kPawn && only(to) == passed() ? only(to - 8) : only(to) & board.other;
    for (Squares& squares : board.kinds) squares &= ~(taken | only(from));
    board.other ^= taken;
    board.own ^= only(from) | only(to);
    board.kinds[is_promotion(action) ? promotion(action) : piece] |= only(to);
    if (piece == kKing && std::abs(to - from) == 2) {
      const Squares rook = only(to > from ? kShortRook : kLongRook) | only((from + to) / 2);
      board.own ^= rook;
      board.kinds[kRook] ^= rook;
    }
    next.rights_ = castling_rooks() & ~(only(from) | only(to) | (piece == kKing ? kRank1 : 0));
    next.hand_over();
    if (piece == kPawn && to - from == 16) next.allow_passing(only(flipped(from + 8)));
    if (piece == kPawn || taken) next.quiet_ = 0;
    next.arrived_ = static_cast<uint8_t>(flipped(to));
    return next;
  }

  // For null-move pruning. With one minor piece at most, having to move is too often a burden.
  std::optional<Chess> after_null_move() const {
    const Squares minors = board_.mine(kKnight) | board_.mine(kBishop);
    if (in_check_ || !(several(minors) || board_.mine(kRook) || board_.mine(kQueen))) return {};
    Chess next = *this;
    next.rights_ = castling_rooks();
    next.hand_over();
    return next;
  }

  // A mate by the piece that moves.
  int winning_move() const {
    const int king = first_of(board_.theirs(kKing) | only(63));
    const Squares straight = rook_attacks(king, board_.occupied());
    const Squares slanted = bishop_attacks(king, board_.occupied());
    const std::array<Squares, 6> checks = {sideways(only(king)) >> 8,
                                           kGeometry.knight[king],
                                           slanted,
                                           straight,
                                           straight | slanted,
                                           0};
    int found = -1;
    if (quiet_ >= kQuietPlies) return found;
    const Squares wanted = (checks[kKnight] | checks[kQueen]) & ~kGeometry.king[board_.king()];
    find_plain_moves(board_, wanted, [&](int piece, int from, Squares destinations) {
      each_square(destinations & checks[piece], [&](int to) {
        if (after(kNumbering.action[from][to]).margin()) found = kNumbering.action[from][to];
      });
      return found >= 0;
    });
    return found;
  }

  int margin() const { return in_check_ && !can_move() ? seen_by(side_, -1) : 0; }

  uint64_t key() const {
    // Each word is mixed by itself and then turned by its own amount, so that they need not wait.
    uint64_t sum = side_ + Random(board_.own).bits() + std::rotl(Random(rights_).bits(), 7);
    for (int piece = 0; piece <= kKing; ++piece)
      sum += std::rotl(Random(board_.kinds[piece]).bits(), 7 * piece + 14);
    return sum;
  }

  // The marks are what each side attacks.
  std::array<Squares, kPieces + kMarks> bit_planes() const {
    std::array<Squares, kPieces + kMarks> planes;
    for (int piece = kPawn; piece <= kKing; ++piece)
      planes[piece] = board_.mine(piece), planes[kPieces / 2 + piece] = board_.theirs(piece);
    planes[kPieces] = board_.reach(), planes[kPieces + 1] = flipped(board_.turned().reach());
    return planes;
  }

  // After those: the squares of castling and en passant, and how near the draw by fifty moves is.
  void observe(float* zeros) const {
    const auto add = [&](Squares plane) {
      each_square(plane, [&](int square) { zeros[square] = 1; });
      zeros += 64;
    };
    for (const Squares plane : bit_planes()) add(plane);
    add(rights_);
    std::fill_n(zeros, 64, static_cast<float>(quiet_) / kQuietPlies);
  }

  // The squares from a1 to h8, with 1 to 6 for White's pawn to king and -1 to -6 for Black's. Then
  // FEN's other fields: the mover, a bit for each of KQkq, the en passant square or -1, and the two
  // counts of moves.
  std::vector<int> layout() const {
    const Board white = side_ ? board_.turned() : board_;
    std::vector<int> numbers(64);
    each_square(white.occupied(), [&](int square) {
      numbers[square] = (white.own & only(square) ? 1 : -1) * (white.at(square) + 1);
    });
    int castling = 0;
    for (int i = 0; i < 4; ++i) castling |= (rights_ >> absolute(kRookHomes[i]) & 1) << i;
    numbers.insert(numbers.end(), {side_, castling, passed() ? absolute(first_of(passed())) : -1,
                                   quiet_, 1 + plies_ / 2});
    return numbers;
  }

  // Each side must have a king. Rights that the pieces do not bear out are dropped.
  static Chess arranged(std::span<const int> layout) {
    Chess made;
    Board& board = made.board_ = {};
    const auto rest = layout.subspan<64, 5>();
    made.side_ = rest[0] != 0;
    for (int square = 0; square < 64; ++square) {
      if (!layout[square]) continue;
      (seen_by(made.side_, layout[square]) > 0 ? board.own : board.other) |=
          only(made.absolute(square));
      board.kinds.at(std::abs(layout[square]) - 1) |= only(made.absolute(square));
    }
    made.rights_ = 0;
    for (int i = 0; i < 4; ++i) {
      const int home = kRookHomes[i], sign = i < 2 ? 1 : -1;
      if (rest[1] >> i & 1 && sign * layout[home] == kRook + 1 &&
          sign * layout[home / 8 * 8 + kKingHome] == kKing + 1) {
        made.rights_ |= only(made.absolute(home));
      }
    }
    if (rest[2] >= 0) {
      const Squares behind = board.theirs(kPawn) << 8 & ~board.occupied() & kRank1 << 40;
      made.allow_passing(only(made.absolute(rest[2])) & behind);
    }
    made.quiet_ = static_cast<uint8_t>(std::min(rest[3], kQuietPlies));
    made.plies_ = static_cast<uint16_t>(2 * (rest[4] - 1) + made.side_);
    made.in_check_ = board.in_check();
    return made;
  }

  static constexpr int kWords = 10;
  void pack(std::span<uint64_t> row) const {
    row[0] = board_.own, row[1] = board_.other, row[8] = rights_;
    std::ranges::copy(board_.kinds, &row[2]);
    row[9] = side_ | quiet_ << 8 | plies_ * uint64_t{1 << 16} | uint64_t{arrived_} << 32 |
             uint64_t{in_check_} << 40;
  }
  static Chess unpack(std::span<const uint64_t> row) {
    Chess made;
    const Squares own = row[0], other = row[1];
    made.board_ = {own, other, {row[2], row[3], row[4], row[5], row[6], row[7]}};
    made.side_ = row[9] & 1, made.quiet_ = row[9] >> 8 & 0x7F, made.plies_ = row[9] >> 16 & 0xFFFF;
    made.arrived_ = row[9] >> 32 & 63, made.in_check_ = row[9] >> 40 & 1;
    const Board& board = made.board_;
    const Squares all = row[2] | row[3] | row[4] | row[5] | row[6] | row[7];
    const bool is_crowded = std::popcount(all) > 32 || std::popcount(row[2 + kQueen]) > 18;
    int pieces = 0;
    for (const Squares kind : board.kinds) pieces += std::popcount(kind);
    const bool overlaps = own & other || pieces != std::popcount(all);
    if (is_crowded || overlaps || all != board.occupied() ||
        !std::has_single_bit(board.mine(kKing)) || !std::has_single_bit(board.theirs(kKing))) {
      throw std::invalid_argument("that is no position of chess");
    }
    const Squares kings = (board.mine(kKing) & only(kKingHome) ? kRank1 : 0) | kRank8;
    const Squares passable = board.theirs(kPawn) << 8 & kRank1 << 40;
    made.rights_ = row[8] & ((kings & kRookCorners) | passable);
    return made;
  }

  // Turns the mover's view of a square into White's, and back.
  int absolute(int square) const { return side_ ? flipped(square) : square; }
  std::string square_name(int square) const {
    return {static_cast<char>('a' + square % 8), static_cast<char>('1' + absolute(square) / 8)};
  }

  // As UCI has it.
  std::string action_name(int action) const {
    return square_name(origin(action)) + square_name(destination(action)) +
           (is_promotion(action) ? std::string(1, "pnbrq"[promotion(action)]) : "");
  }

 private:
  static constexpr Squares kRookCorners = 0x8100000000000081;
  static constexpr std::array kRookHomes = {7, 0, 63, 56};

  Squares passed() const { return rights_ & ~(kRank1 | kRank8); }
  void allow_passing(Squares square) { rights_ |= passing_captors(board_, square) ? square : 0; }

  void hand_over() {
    board_ = board_.turned();
    rights_ = flipped(rights_);
    side_ = 1 - side_;
    quiet_ += 1;
    plies_ += 1;
    in_check_ = board_.in_check();
  }

  // Where castling is legal, so is the king's first step.
  bool can_move() const {
    return passed() ||
           find_plain_moves(board_, ~Squares{0}, [](int, int, Squares) { return true; });
  }

  // A lone knight, or bishops that are all on one colour, can never mate.
  bool lacks_material() const {
    const Squares rest = board_.occupied() ^ board_.kinds[kKing];
    if (rest == board_.kinds[kKnight]) return !several(rest);
    return rest == board_.kinds[kBishop] && !(rest & kDark && rest & ~kDark);
  }

  void add_moves(Squares wanted, bool every_promotion, Actions& actions) const {
    find_plain_moves(board_, wanted, [&](int piece, int from, Squares destinations) {
      each_square(destinations, [&](int to) {
        actions.push_back(kNumbering.action[from][to]);
        if (piece != kPawn || to < 56 || !every_promotion) return;
        for (int lesser = 0; lesser < 3; ++lesser)
          actions.push_back(64 * (kFirstPromotion + 3 * lesser + to - from - 7) + from);
      });
      return false;
    });
    each_square(passing_captors(board_, passed()),
                [&](int from) { actions.push_back(kNumbering.action[from][first_of(passed())]); });
  }

  Board board_{0xFFFF,
               0xFFFF000000000000,
               {0x00FF00000000FF00, 0x4200000000000042, 0x2400000000000024, 0x8100000000000081,
                0x0800000000000008, 0x1000000000000010}};
  // The rooks that may castle, and the square on which a pawn can be taken in passing.
  Squares rights_ = kRookCorners;
  uint16_t plies_ = 0;
  uint8_t side_ = 0, quiet_ = 0, arrived_ = 0;
  bool in_check_ = false;
};

}  // namespace sparring::chess
