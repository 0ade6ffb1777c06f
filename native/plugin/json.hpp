// Writes JSON, which is how games describe themselves.
#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>

namespace sparring::plugin {

// What is JSON already.
struct Json {
  std::string text;
};

// Text, numbers, and optionals and ranges of them.
template <class T>
void write_json(std::ostream& out, const T& value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    out << '"';
    for (const unsigned char letter : std::string_view(value)) {
      if (letter < ' ' || letter == '"' || letter == '\\') {
        out << "\\u00" << letter / 16 << "0123456789abcdef"[letter % 16];
      } else {
        out << letter;
      }
    }
    out << '"';
  } else if constexpr (std::is_same_v<T, Json>) {
    out << value.text;
  } else if constexpr (requires { value.has_value(); }) {
    value ? write_json(out, *value) : void(out << "null");
  } else if constexpr (std::is_same_v<T, char>) {
    write_json(out, std::string(1, value));
  } else if constexpr (std::is_same_v<T, bool>) {
    out << (value ? "true" : "false");
  } else if constexpr (std::is_arithmetic_v<T>) {
    out << +value;
  } else {
    const char* separator = "";
    out << '[';
    for (const auto& item : value) {
      out << separator;
      write_json(out, item);
      separator = ",";
    }
    out << ']';
  }
}

template <class T>
std::string to_json(const T& value) {
  std::ostringstream out;
  write_json(out, value);
  return out.str();
}

class JsonObject {
 public:
  template <class T>
  void add(const char* key, const T& value) {
    write_json(out_ << (out_.tellp() ? ",\"" : "\"") << key << "\":", value);
  }
  std::string text() const { return "{" + out_.str() + "}"; }

 private:
  std::ostringstream out_;
};

}  // namespace sparring::plugin
