// Any game, with its type hidden. Python and the browser know games by this alone, and
// compiled.hpp implements it for each game's type, so that each has a search of its own.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bots/search_info.hpp"
#include "engine/limits.hpp"
#include "games/counting.hpp"
#include "games/heuristics.hpp"
#include "numeric/random.hpp"
#include "search/settings.hpp"

namespace sparring::pattern {
class Network;
}

namespace sparring::resnet {
class Network;
}

namespace sparring::any {

// A position is a row of words(). Its first stored_words() leave out the history that only the
// rules of repetition need, and can stand in its place wherever one is read or written.
using Row = std::span<const uint64_t>;
using NewRow = std::span<uint64_t>;

struct Rows {
  Row operator[](size_t i) const { return {words + i * width, width}; }

  const uint64_t* words;
  size_t count, width;
};

using Poll = void (*)();  // called now and then in long work, which it may end by throwing
using Bot = std::function<int(Row, Random&)>;

// Policy logits [count, actions] and values [count, values], for the stored rows that
// write(rows) gives.
using Evaluate = std::function<void(size_t count, const std::function<void(uint64_t*)>& write,
                                    float* logits, float* values)>;

struct BotSpec {
  std::string name;  // one of the description's `bots`, "random" or "style"
  int effort = 0;    // a depth, or simulations
  std::string style = {};
  int width = 0;  // of alpha-beta, if it prunes forward
  double blunders = 0;
};

struct NamedTurn {
  std::string name;
  std::vector<int> actions;
};

// The columns of a GameBatch, with stored rows. A batch of searches leaves out those from
// `version`.
struct Played {
  std::vector<uint64_t> state;
  std::vector<float> value, probability;
  std::vector<int16_t> action, legal_count, legal;
  std::vector<int32_t> visits, version, move_count, length;
  std::vector<int16_t> moves, opening_moves;
  std::vector<uint64_t> final_state;
};

struct Game;

// Something that a game has made, and must outlive. None of these is thread-safe.
struct Part {
  explicit Part(const Game& game) : game(game) {}
  virtual ~Part() = default;

  const Game& game;
};

// These two are explained in search/trajectory.hpp and search/batch_search.hpp.
struct Starts : Part {
  using Part::Part;
  virtual void set_opening_moves(int most) = 0;
  virtual void set_share(double share) = 0;
  virtual void push(const std::vector<int16_t>& line) = 0;
  virtual size_t queued() const = 0;
};

struct Searches : Part {
  using Part::Part;
  virtual size_t waiting() const = 0;
  virtual void write_leaves(uint64_t* stored_rows) const = 0;
  virtual void advance(const float* logits, const float* values, int32_t version) = 0;
};

struct BatchSearch : Searches {
  using Searches::Searches;
  virtual void hurry() = 0;
  virtual Played decisions() = 0;
};

struct SelfPlay : Searches {
  using Searches::Searches;
  virtual void set_games_in_flight(size_t games) = 0;
  virtual void set_opening_temperature(double temperature) = 0;
  virtual void set_simulations(int simulations) = 0;
  virtual size_t finished() const = 0;
  virtual std::pair<int64_t, int64_t> searched() const = 0;
  virtual Played take(size_t limit) = 0;
};

struct Engine : Part {
  using Part::Part;
  virtual engine::SearchResult think(Row row, const engine::Limits& limits, uint64_t seed) = 0;
};

// A network, as the searches call it. Each call has working memory of its own, so it is
// thread-safe.
struct Evaluator : Part {
  using Part::Part;
  virtual void evaluate(Rows rows, float* logits, float* values) const = 0;
  // For about so long. True once the searches are done.
  virtual bool advance(BatchSearch& searches, double seconds) const = 0;
  // For about so long, or until so many games have finished. Returns the number of evaluations.
  virtual size_t play(SelfPlay& games, int32_t version, double seconds, size_t enough) const = 0;
  // Over sampled states. One decision for each row.
  virtual Played sampled_search(Rows, const Sampling&, uint64_t seed, Poll) const = 0;
  virtual std::unique_ptr<Engine> engine(int threads, int leaves, size_t bytes, Poll) const = 0;
};

// Endgame tables, in memory that the caller owns. A slice is named by the pieces that it has.
struct Tables : Part {
  using Part::Part;
  using Slice = std::array<int, 4>;
  virtual size_t size(const Slice& slice) const = 0;
  virtual void add(const Slice& slice, std::span<const uint8_t> entries) = 0;
  // Solves a slice and the one with the sides exchanged, once all that they lead to are added.
  virtual void fill(const Slice&, std::span<uint8_t> own, std::span<uint8_t> turned, int threads,
                    Poll) const = 0;
  // Whether it is known, player 0's score, and the distance.
  virtual std::array<int, 3> probe(Row row) const = 0;
};

// Groups of cells, and where the table of each starts.
struct Patterns {
  std::vector<std::vector<int>> groups;
  std::vector<int32_t> offsets;
  int table_size = 0;
};

struct Learning {
  std::string rule;
  int depth;
  float lambda, rate;
};

// A search against the clock, which remembers its work for the next move.
struct Thinker : Part {
  using Part::Part;
  virtual int think(Row row, const Deepening&, const SearchListener&, Random&) = 0;
};

// A model that plays by its value alone: under alpha-beta, or with dice under expectimax.
struct Lookahead : Part {
  using Part::Part;
  virtual void use(const Tables& tables) = 0;
  // Player 0's value of any position, so many turns ahead.
  virtual std::function<float(Row)> judge(int depth, Poll) const = 0;
  virtual Bot player(int depth, Poll) const = 0;
  virtual std::unique_ptr<Thinker> thinker(int threads, size_t bytes, Poll) const = 0;
  // For the tree search. A classic model answers as a network would.
  virtual std::unique_ptr<Evaluator> evaluator() const = 0;
};

// A classic model: a value of the game's features. models/classic has the details.
struct Classic : Lookahead {
  using Lookahead::Lookahead;
  virtual std::span<float> weights() = 0;
  // Each feature that is on, numbered over all the stages, with its amount.
  virtual std::vector<std::pair<int, float>> features(Row row) const = 0;
  virtual Bot rave(int simulations, Poll) const = 0;
  // A share `epsilon` of the turns begin with a random action.
  virtual Played self_play(size_t games, int depth, double epsilon, Starts&, int32_t version,
                           uint64_t seed) const = 0;
  // From games' positions in order, each game's last included. Returns the mean squared error.
  virtual double learn(Rows rows, const Learning& how) = 0;
};

// The methods are thread-safe unless the game is written in Python. One that needs an ability which
// description() does not list throws std::invalid_argument.
struct Game {
  enum class Fact { kMover, kOver, kMidTurn, kForcing, kWinsByForce, kMargin, kCapped, kResult };

  virtual ~Game() = default;

  // JSON, whose keys sparring/games/game.py explains.
  virtual std::string description() const = 0;

  virtual void start(NewRow out) const = 0;
  // For a row that is no longer needed, which may be a handle.
  virtual void release(Row row) const = 0;
  virtual double ask(Row row, Fact fact) const = 0;
  // Player 0's and each other's, in a finished game and in its own units.
  virtual void returns(Row row, double* out) const = 0;
  // Positions with one key have one future, however they were reached.
  virtual uint64_t key(Row row) const = 0;
  // Appends the legal actions, or the outcomes of a roll.
  virtual void legal(Row row, std::vector<int>& out) const = 0;
  // Of those outcomes. None where a player is to move.
  virtual std::vector<float> chances(Row row) const = 0;
  // Throws if the action is illegal.
  virtual void play(Row row, int64_t action, NewRow out) const = 0;
  virtual void transform(Row row, int symmetry, NewRow out) const = 0;
  // What `player` is shown, or with -1 the mover: bytes if has_bit_planes, and otherwise floats.
  virtual void observe(Row row, int player, void* zeros) const = 0;
  // For each cell, +1 if it is player 0's and -1 if player 1's.
  virtual void ownership(Row row, float* zeros) const = 0;
  // Up to `count` stored rows that the mover cannot tell from this one.
  virtual std::vector<uint64_t> possible(Row row, size_t count, Random&) const = 0;
  virtual uint64_t perft(Row row, int depth, int ended, Poll) const = 0;

  // The whole position as plain numbers, and back. Go keeps the history of `instead_of`.
  virtual std::vector<int> layout(Row row) const = 0;
  virtual void arrange(std::span<const int> layout, Row instead_of, NewRow out) const = 0;

  // What `player` may see, or with -1 everything. Empty unless a built-in game has text(player).
  virtual std::string text(Row row, int player) const = 0;
  virtual std::string action_name(Row row, int action) const = 0;
  // Of a legal roll, a turn, or the beginning of one, as people write it.
  virtual std::string turn_name(Row row, std::span<const int> actions) const = 0;
  // All the whole turns or rolls, or those that a text can stand for.
  virtual std::vector<NamedTurn> turns(Row row, const std::optional<std::string>& text) const = 0;

  virtual Bot bot(const BotSpec& spec, Poll) const = 0;
  // Each style's score for player 0.
  virtual void heuristics(Row row, float* out) const = 0;
  // `weights` has one for each of those, and then a liking for each cell or action.
  virtual int mix_move(Row row, std::span<const float> weights, int depth, Random&) const = 0;
  virtual std::function<Solution(Row)> solver(Poll) const = 0;
  // For each cell, from 1 if playouts always give it to player 0 to -1.
  virtual std::vector<float> territory(Row row, int playouts) const = 0;
  virtual Count count(Row row) const = 0;
  // As if nobody had passed. It changes nothing in a game without territory.
  virtual void forget_passes(Row row, NewRow out) const = 0;

  virtual std::unique_ptr<Starts> starts() const = 0;
  virtual std::unique_ptr<SelfPlay> self_play(const SearchSettings&, Starts&,
                                              uint64_t seed) const = 0;
  virtual std::unique_ptr<BatchSearch> batch_search(Rows rows, const int64_t* move_numbers,
                                                    const SearchSettings&, uint64_t seed, int width,
                                                    const BatchSearch* earlier) const = 0;
  // As an Evaluator's, with random playouts for a network.
  virtual Played sampled_search(Rows, const Sampling&, uint64_t seed, Poll) const = 0;
  virtual std::unique_ptr<Evaluator> evaluator(Evaluate evaluate) const = 0;
  virtual std::unique_ptr<Evaluator> kernel(std::shared_ptr<const pattern::Network>) const = 0;
  virtual std::unique_ptr<Evaluator> kernel(std::shared_ptr<const resnet::Network>) const = 0;
  virtual std::unique_ptr<Lookahead> sparse(std::span<const char> packed) const = 0;
  virtual std::unique_ptr<Classic> classic(const Patterns&, int stages, int hidden) const = 0;
  virtual std::unique_ptr<Tables> tables() const = 0;

  int players = 2, values = 1;  // that a network gives for a position
  bool hides = false, is_opposed = true;
  int actions = 0, styles = 1, most_threads = 1024;
  std::array<int, 3> grid = {1, 1, 1};  // planes, rows and columns; a flat observation is one row
  size_t words = 0, stored_words = 0;
  bool has_bit_planes = false, has_territory = false;
  bool has_handles = false;  // a row is then one Python object, which needs the GIL
};

// By name, each put here while the program loads. A game with parameters is given the layout of
// its start, and any other an empty one.
inline auto& built_in_games() {
  static std::map<std::string, std::unique_ptr<Game> (*)(std::span<const int>)> games;
  return games;
}

}  // namespace sparring::any
