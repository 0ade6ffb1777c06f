// PGN's [Key "value"], which other formats have borrowed.
#pragma once

#include <map>

#include "records/text.hpp"

namespace sparring::records {

using Tags = std::map<std::string, std::string>;

inline constexpr Text kUnclosedVariation = "a variation opens with ( and is never closed";

inline std::string value_of(const Tags& tags, const std::string& key) {
  const auto found = tags.find(key);
  return found == tags.end() ? "" : found->second;
}

// Its key is put in lower case. Many programs leave the quotes within a value as they are, so only
// a quote before the bracket ends it.
inline std::optional<std::pair<std::string, std::string>> take_tag(Text& text) {
  constexpr size_t kLongest = 1000;
  if (!text.starts_with('[')) return {};
  Text rest = text.substr(1, kLongest);
  take_while(rest, is_blank);
  const Text key = take_while(rest, is_word);
  take_while(rest, is_blank);
  if (key.empty() || !(take(rest, "\"") || take(rest, "“"))) return {};
  for (std::string value; !rest.empty() && rest[0] != '\n';) {
    Text after = rest;
    if ((take(after, "\"") || take(after, "”")) &&
        (take_while(after, is_blank), take(after, "]"))) {
      take(text, after.data() - text.data());
      return std::pair(lower(key), std::string(trimmed(value)));
    }
    if (rest.starts_with("\\\\") || (rest.starts_with("\\\"") && at(rest, 2) != ']')) take(rest, 1);
    value += take(rest, 1);
  }
  return {};
}

inline std::string without_tags(Text line) {
  std::string rest;
  while (!line.empty()) rest += take_tag(line) ? " " : take(line, 1);
  return rest;
}

}  // namespace sparring::records
