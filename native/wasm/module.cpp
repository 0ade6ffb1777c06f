// A session and its player as WebAssembly, for web/core.js. A call's arrays and texts come in the
// inbox, and its answer is JSON.
#include "session/player.hpp"
#include "session/session.hpp"
#include "wasm/game.hpp"

#define EXPORT(name) __attribute__((export_name(#name))) name

// This target has no exceptions. A throw traps, which reaches JavaScript as an error.
extern "C" void* __cxa_allocate_exception(size_t) noexcept { __builtin_trap(); }
extern "C" void __cxa_throw(void*, void*, void (*)(void*)) { __builtin_trap(); }
// Its one thread never ends.
extern "C" int __cxa_thread_atexit(void (*)(void*), void*, void*) noexcept { return 0; }

namespace sparring::wasm {

std::vector<int32_t> inbox;
size_t inbox_bytes;
std::string answer;

std::unique_ptr<any::Game> game;
std::unique_ptr<records::Format> format;
std::optional<session::Session> played;
std::shared_ptr<resnet::Network> network;  // if the player is a ResNet
std::unique_ptr<any::Lookahead> lookahead;
std::unique_ptr<any::Evaluator> evaluator;
std::optional<session::Player> player;
Random random(0);

std::string_view inbox_text() { return {reinterpret_cast<const char*>(inbox.data()), inbox_bytes}; }
const char* reply(std::string json) { return (answer = std::move(json)).c_str(); }

std::vector<float> territory(any::Row row) {
  if (!network || network->header.ownership == resnet::kNowhere) return {};
  resnet::Pass pass(*network);
  std::ranges::copy(observation(*game, row), pass.blank_observation());
  const float* owners = pass.ownership();
  const int mover = static_cast<int>(game->ask(row, any::Game::Fact::kMover));
  return any::listed(game->grid[1] * game->grid[2],
                     [&](int cell) { return seen_by(mover, std::tanh(owners[cell])); });
}

// A loaded game may go on where its players claimed no draw, or both passed.
session::State going_on() {
  const session::State& at = played->position();
  return at.over() ? format->resumed(at) : at;
}

void* EXPORT(reserve)(int bytes) {
  inbox.assign((bytes + 3) / 4, 0);
  inbox_bytes = bytes;
  return inbox.data();
}

// The inbox has the layout of the start, for a game with parameters.
void EXPORT(open_game)(uint64_t seed) {
  game = make_game(inbox);
  session::Display shown = display(*game);
  shown.territory = territory;
  played.emplace(*(format = make_format(*game)), shown);
  random = Random(seed);
}

// One of these four follows, with a file that sparring/play/browser/site.py wrote.
void EXPORT(load_kernel)() {
  evaluator =
      game->kernel(std::make_shared<pattern::Network>(inbox_text(), pattern::forward_portable));
}

void EXPORT(load_resnet)() {
  network = std::make_shared<resnet::Network>(inbox_text(), resnet::forward_portable);
  evaluator = game->kernel(network);
}

// The stages, the hidden units, the table's size, the count of groups, each group's offset, size
// and cells, and then the weights.
void EXPORT(load_classic)() {
  any::Patterns patterns{.table_size = inbox[2]};
  const int32_t* next = inbox.data() + 4;
  for (int group = 0; group < inbox[3]; ++group, next += 2 + next[1]) {
    patterns.offsets.push_back(next[0]);
    patterns.groups.emplace_back(next + 2, next + 2 + next[1]);
  }
  auto classic = game->classic(patterns, inbox[0], inbox[1]);
  std::memcpy(classic->weights().data(), next, classic->weights().size_bytes());
  evaluator = (lookahead = std::move(classic))->evaluator();
}

void EXPORT(load_sparse)() { evaluator = (lookahead = game->sparse(inbox_text()))->evaluator(); }

void EXPORT(seat)(double c_puct, double fpu_reduction, double prior_floor, int sims, int solve,
                  int depth, double seconds, double varied_loss) {
  const SearchSettings search{.algorithm = Algorithm::kPuct,
                              .c_puct = c_puct,
                              .fpu_reduction = fpu_reduction,
                              .prior_floor = prior_floor};
  player.emplace(*evaluator, lookahead.get(), search,
                 session::Judging{sims, solve, depth, seconds, varied_loss});
}

// The inbox has so many moves, and then the start's text. The calls below work on that line.
bool EXPORT(replay)(int moves) {
  return played->replay(std::string(inbox_text().substr(sizeof(int32_t) * moves)),
                        std::span(inbox).first(moves));
}

const char* EXPORT(line)(int first) { return reply(played->line(first)); }
const char* EXPORT(following)() { return reply(played->following()); }
int EXPORT(roll)() { return played->position().random_action(random); }

// The inbox has the text.
const char* EXPORT(read_record)(int number) {
  return reply(played->read(std::string(inbox_text()), number));
}

// The inbox has the two names and the ending, a line each.
const char* EXPORT(write_record)(bool is_finished, int margin, int opening) {
  records::Text lines = inbox_text();
  const auto line = [&] { return std::string(records::take_until(lines, '\n')); };
  const std::array names = {line(), line()};
  return reply(plugin::to_json(
      played->write(names, is_finished ? std::optional(margin) : std::nullopt, line(), opening)));
}

int EXPORT(move)(int ply, int sims, int solve, double blunders, int vary, double seconds, int depth,
                 double temperature) {
  const session::Level level{sims, solve, blunders, vary, seconds, depth, temperature};
  return player->choose(going_on(), ply, level, random);
}

const char* EXPORT(appraise)(double unit) {
  std::vector<plugin::Json> all;
  for (const auto& [action, value, margin] : player->appraise(going_on())) {
    plugin::JsonObject each;
    each.add("action", action);
    each.add("value", unit * value + 0);
    each.add("margin", margin);
    all.push_back({each.text()});
  }
  return reply(plugin::to_json(all));
}

// The value and then the logits, by which a site's network is checked.
const float* EXPORT(evaluate)() {
  static std::vector<float> outputs;
  outputs.resize(1 + game->actions);
  evaluator->evaluate(played->position().rows(), &outputs[1], &outputs[0]);
  return outputs.data();
}

}  // namespace sparring::wasm
