// Takes the game that is named through all of native/interface, checks what must hold in any game,
// and prints a digest of what it saw. test_portability.py builds it with sanitizers, and for Arm.
#include <bit>
#include <cstdio>
#include <numeric>

#include "interface/game.hpp"

using namespace sparring;
using any::Row;
using Fact = any::Game::Fact;
using Position = std::vector<uint64_t>;

#define REQUIRE(holds) \
  if (!(holds)) std::fprintf(stderr, "line %d: %s\n", __LINE__, #holds), std::exit(1)

namespace {

std::unique_ptr<any::Game> game;
uint64_t digest = 0;
Random luck(1);

void note(uint64_t value) { digest = Random(digest ^ value).bits(); }
void note_all(const std::vector<float>& values) {
  for (const float value : values) note(std::bit_cast<uint32_t>(value));
}
void poll() {}
bool has(const std::string& ability) {
  return game->description().find('"' + ability + '"') != std::string::npos;
}
bool is_duel() { return game->is_opposed && !game->hides; }
bool rolls(Row row) { return game->ask(row, Fact::kMover) == kChance; }

std::vector<int> legal(Row row) {
  std::vector<int> actions;
  game->legal(row, actions);
  return actions;
}

Position after(Row row, int action) {
  Position next(game->words);
  game->play(row, action, next);
  return next;
}

std::vector<float> observed(Row row) {
  std::vector<float> room(game->grid[0] * game->grid[1] * game->grid[2]);
  game->observe(row, -1, room.data());
  return room;
}

// Every position of a game in which move(row) chooses, and the dice are rolled.
template <class Move>
std::vector<Position> play(Move move) {
  std::vector<Position> line(1, Position(game->words));
  game->start(line[0]);
  for (const any::Bot dice = game->bot({"random"}, poll); !game->ask(line.back(), Fact::kOver);) {
    const Row row = line.back();
    line.push_back(after(row, rolls(row) ? dice(row, luck) : move(row)));
  }
  return line;
}

std::vector<Position> random_game() {
  return play([any = game->bot({"random"}, poll)](Row row) { return any(row, luck); });
}

// A few from all through a game.
std::vector<Position> decisions(size_t count) {
  std::vector<Position> all, some;
  while (all.empty()) {  // a deal may settle a game by itself
    all = random_game();
    std::erase_if(all, [](Row row) { return rolls(row) || game->ask(row, Fact::kOver); });
  }
  for (size_t i = 0; i < count; ++i) some.push_back(all[i * (all.size() - 1) / (count - 1)]);
  return some;
}

void answer(std::span<const uint64_t> rows, float* logits, float* values) {
  for (size_t first = 0; first < rows.size(); first += game->stored_words) {
    Random random(game->key(rows.subspan(first, game->stored_words)));
    for (int action = 0; action < game->actions; ++action) *logits++ = random.uniform() * 4;
    for (int i = 0; i < game->values; ++i) *values++ = random.uniform() * 2 - 1;
  }
}

void check_rules() {
  const std::vector<Position> line = random_game();
  for (const Row row : line) {
    const Row stored = row.first(game->stored_words);
    Position copy(game->words);
    game->transform(row, 0, copy);
    REQUIRE(std::ranges::equal(row, copy));
    REQUIRE(legal(row).empty() == game->ask(row, Fact::kOver) && legal(row) == legal(stored));
    note_all(observed(row));
    for (const auto& [name, actions] : game->turns(row, {})) {
      REQUIRE(game->turn_name(row, actions) == name);
      if (luck.below(20) == 0) REQUIRE(game->turns(row, name).size() == 1);
    }
  }
  double returns[kMostPlayers];
  game->returns(line.back(), returns);
  REQUIRE(!game->is_opposed || returns[0] == -returns[1]);
  REQUIRE(returns[0] * game->ask(line.back(), Fact::kResult) >= 0);
}

// A stored row comes from a file. It may be refused, but must not lead outside any array.
void check_damaged_rows() {
  for (Position row : decisions(200)) {
    row.resize(game->stored_words);
    for (int flips = 1 + luck.below(12); flips > 0; --flips) {
      row[luck.below(row.size())] ^= uint64_t{1} << luck.below(64);
    }
    try {
      observed(row), game->text(row, 0);
      for (const int action : legal(row)) game->ask(after(row, action), Fact::kResult);
    } catch (const std::invalid_argument&) {
    }
  }
}

void check_self_play(Algorithm algorithm) {
  const SearchSettings settings{algorithm, 6,    true, 4,   50.0, 0.15, 1.5, 0.2,
                                0.8,       0.25, 20,   1.5, 0.1,  12,   0.1};
  const auto starts = game->starts();
  starts->set_opening_moves(6);
  const auto games = game->self_play(settings, *starts, 7);
  games->set_games_in_flight(2);
  for (int step = 0; games->finished() < 2; ++step) {
    Position rows(games->waiting() * game->stored_words);
    std::vector<float> logits(games->waiting() * game->actions),
        values(games->waiting() * game->values);
    games->write_leaves(rows.data());
    answer(rows, logits.data(), values.data());
    games->advance(logits.data(), values.data(), step / 100);
  }
  const any::Played played = games->take(2);
  REQUIRE(std::ssize(played.value) == played.length[0] + played.length[1]);
  note_all(played.probability), note_all(played.value);
}

void check_bots() {
  std::vector<any::BotSpec> bots = {{"club", 1, "", 0, 0.1}, {"style", 0, "random"}, {"uct", 10}};
  for (const char* name : {"minimax", "alphabeta", "expectimax", "rave"}) {
    if (has(name)) bots.push_back({name, 1 + !has("rave"), "random"});
  }
  if (!is_duel()) bots = {{"style", 0, "random"}, {"uct", 10}};
  const int cells = game->grid[1] * game->grid[2];
  std::vector<float> weights(game->styles - 1 + (game->has_bit_planes ? cells : game->actions));
  for (float& weight : weights) weight = luck.normal();
  for (const Row row : decisions(3)) {
    for (const any::BotSpec& bot : bots) note(after(row, game->bot(bot, poll)(row, luck))[0]);
    note(after(row, game->mix_move(row, weights, 1, luck))[0]);
  }
}

void check_classic_learning() {
  if (!has("feature_count") && !game->has_bit_planes) return;
  const auto model = game->classic({{{0, 1, 2, 3}, {5}}, {0, 84 + 81}, 84}, 2, 0);
  for (float& weight : model->weights()) weight = 0.01f * luck.normal();
  const any::Played played = model->self_play(1, 1, 0.1, *game->starts(), 0, 3);
  const size_t width = game->stored_words, count = std::min(played.length[0], 6);
  Position rows(played.state.end() - count * width, played.state.end());
  rows.insert(rows.end(), played.final_state.begin(), played.final_state.end());
  for (const char* rule : {"td-lambda", "td-leaf", "treestrap"}) {
    note_all({float(model->learn({rows.data(), count + 1, width}, {rule, 1, 0.5f, 0.01f}))});
    if (game->description().find("\"has_chance\":true") != std::string::npos)
      break;  // the others search
  }
}

// Its moves depend on how the threads meet, so they are not noted.
void check_engine(size_t bytes) {
  if (!is_duel()) return;
  constexpr double kNever = std::numeric_limits<double>::infinity();
  const auto network = game->evaluator([](size_t count, auto& write, float* logits, float* values) {
    Position rows(count * game->stored_words);
    write(rows.data());
    answer(rows, logits, values);
  });
  const auto engine = network->engine(4, 2, bytes, poll);
  int ply = 0;
  play([&, any = game->bot({"random"}, poll)](Row row) {
    if (++ply > 40) return any(row, luck);
    const engine::SearchResult thought = engine->think(row, {kNever, kNever, 150}, 0);
    if (thought.margin) REQUIRE(*thought.margin == game->solver(poll)(row).margin);
    return thought.line[0];
  });
}

void check_thinker() {
  if (!has("feature_count") && !game->has_bit_planes) return;
  const auto model = game->classic({{{0, 1, 2, 3}, {5}}, {0, 84 + 81}, 84}, 2, 0);
  for (float& weight : model->weights()) weight = 0.01f * luck.normal();
  const auto thinker = model->thinker(3, 1 << 16, poll);
  Random ties(0);
  for (const Row row : decisions(6)) after(row, thinker->think(row, {0.01, 0.02, 7}, {}, ties));
}

}  // namespace

int main(int count, char** arguments) {
  game = any::built_in_games().at(arguments[1])({});
  if (count == 2) {
    for (int i = 0; i < 3; ++i) check_rules();
    check_damaged_rows();
    if (game->hides) check_self_play(Algorithm::kNone);
    for (const Algorithm each : {Algorithm::kGumbel, Algorithm::kPuct}) {
      if (!game->hides) check_self_play(each);
    }
    check_bots();
    check_classic_learning();
  }
  for (const size_t bytes : {1 << 16, 1 << 24}) check_engine(bytes);
  check_thinker();
  std::printf("%llx\n", static_cast<unsigned long long>(digest));
}
