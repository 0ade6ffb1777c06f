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
    for (auto& search : searches_) search.start(position, earlier);
    const auto work = [&](int thread) {
      if (thread == 0) return lead(position, limits, listener);
      const std::function<bool()> is_late = [&] { return threads_.stopped(thread); };
      while (searches_[thread].depth < limits.depth && searches_[thread].deepen(is_late)) continue;
    };
    threads_.run(limits.most, work, /*others_only_help=*/true);
    // A listener has been told the first thread's line.
    if (listener) return searches_[0].action;
    return std::ranges::max_element(searches_, {}, &Search<G, Value>::depth)->action;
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
    for (int last = -1, steady = 0; search.depth < limits.depth && search.deepen(is_late);) {
      if (listener && (info = found(position), is_told_to_stop())) return;
      // A selective search may find a slow win first, so it goes on as deep as that one is long.
      const int plies_left = kWon - std::abs(search.score);
      if (!has_choice || plies_left <= search.depth) return;
      steady = std::exchange(last, search.action) == search.action ? steady + 1 : 0;
      const double share = kUnsure + (kSure - kUnsure) * std::min(steady, kSteady) / kSteady;
      if (limits.usual < limits.most && threads_.seconds() > share * limits.usual) return;
    }
    if (listener && !info.line.empty() && info.line[0] != search.action)
      info = found(position), is_told_to_stop();
  }

  // The line is the table's, for as long as that has one.
  SearchInfo found(G position) const {
    const Search<G, Value>& search = searches_[0];
    SearchInfo info{search.depth, static_cast<float>(search.score) / kUnit, {}, 0, {}};
    if (search.kMayRepeat && std::abs(search.score) >= kSurelyWon)
      info.plies_left = kWon - std::abs(search.score);
    int action = search.action;
    while (std::ssize(info.line) < search.depth && std::ranges::count(position.legal(), action)) {
      info.line.push_back(action);
      position = position.after(action);
      action = table_.find(search.table_key(position, hash_of(position))).action;
    }
    return info;
  }

  size_t bytes_;
  Table table_;
  std::deque<Search<G, Value>> searches_;
  engine::SearchThreads threads_;
};

}  // namespace sparring::pvs
