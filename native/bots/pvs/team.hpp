// Alpha-beta against the clock, on any number of threads. All deepen the same position, and help
// each other only through their table (Lazy SMP), which they keep from one move to the next.
#pragma once

#include <deque>

#include "bots/pvs/search.hpp"
#include "bots/search_info.hpp"
#include "engine/search_threads.hpp"

namespace sparring::pvs {

template <Game G, class Value>
class Team {
 public:
  // The table grows with the time for a move, up to `bytes`. `poll` is called now and then, and may
  // throw.
  Team(const Value& value, int threads, size_t bytes, void (*poll)())
      : bytes_(bytes), threads_(threads, poll) {
    for (int i = 0; i < threads; ++i) searches_.emplace_back(table_, value);
  }

  int think(const G& position, std::span<const uint32_t> earlier, const Deepening& limits,
            const SearchListener& listener) {
    threads_.start_clock();
    const double wanted = kBytesASecond * limits.usual * searches_.size();
    table_.prepare(static_cast<size_t>(std::min<double>(bytes_, wanted)));
    for (auto& search : searches_) search.start(position, earlier, limits.analysis);
    const auto work = [&](int thread) {
      if (thread == 0) return lead(position, limits, listener);
      const std::function<bool()> is_late = [&] { return threads_.stopped(thread); };
      while (searches_[thread].depth < limits.depth && searches_[thread].deepen(is_late)) continue;
    };
    threads_.run(limits.most, work, /*others_only_help=*/true);
    // A listener has been told the first thread's line.
    if (listener) return searches_[0].choices[0].action;
    return std::ranges::max_element(searches_, {}, &Search<G, Value>::depth)->choices[0].action;
  }

 private:
  static constexpr double kBytesASecond = 3e6 * Table::kSlotBytes;
  // Of the usual time, after which no deeper search starts: if the last one changed the move, and
  // if it has stood for kSteady plies.
  static constexpr double kUnsure = 1.3, kSure = 0.5;
  static constexpr int kSteady = 5;

  void lead(const G& position, const Deepening& limits, const SearchListener& listener) {
    Search<G, Value>& search = searches_[0];
    SearchInfo info;
    const auto is_told_to_stop = [&] {
      info.nodes = 0;
      for (const auto& each : searches_) info.nodes += each.nodes.get();
      return !listener(info);
    };
    const std::function<bool()> is_late = [&] {
      return threads_.stopped(0) || (listener && is_told_to_stop());
    };
    const bool has_choice = candidates(position).size() > 1;
    const int lines = std::clamp<int>(limits.analysis.lines, 1, search.choices.size());
    const auto& best = search.choices[0];
    for (int last = -1, steady = 0; search.depth < limits.depth && search.deepen(is_late, lines);) {
      if (listener && (info = found(position, lines), is_told_to_stop())) return;
      // A selective search may find a slow win first, so it goes on as deep as that one is long.
      const auto is_settled = [&](const auto& each) {
        return kWon - std::abs(each.score) <= search.depth;
      };
      if (!has_choice || std::ranges::all_of(std::span(&best, lines), is_settled)) return;
      steady = std::exchange(last, best.action) == best.action ? steady + 1 : 0;
      const double share = kUnsure + (kSure - kUnsure) * std::min(steady, kSteady) / kSteady;
      if (limits.usual < limits.most && threads_.seconds() > share * limits.usual) return;
    }
    if (listener && info.depth && info.variations[0].line[0] != best.action)
      info = found(position, lines), is_told_to_stop();
  }

  SearchInfo found(const G& position, int lines) const {
    SearchInfo info{searches_[0].depth, 0, {}};
    for (const auto [action, score] : std::span(searches_[0].choices).first(lines))
      info.variations.push_back(variation(position, action, score));
    return info;
  }

  // The line is the table's, for as long as that has one.
  Variation variation(G position, int action, int score) const {
    const Search<G, Value>& search = searches_[0];
    Variation made{{}, static_cast<float>(score) / kUnit, {}};
    if (search.kMayRepeat && std::abs(score) >= kSurelyWon)
      made.plies_left = kWon - std::abs(score);
    while (std::ssize(made.line) < search.depth && std::ranges::count(position.legal(), action)) {
      made.line.push_back(action);
      position = position.after(action);
      action = table_.find(search.table_key(position, hash_of(position))).action;
    }
    return made;
  }

  size_t bytes_;
  Table table_;
  std::deque<Search<G, Value>> searches_;
  engine::SearchThreads threads_;
};

}  // namespace sparring::pvs
