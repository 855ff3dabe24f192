// JSON, put together as indented text. A tree of nlohmann::json allocates in its destructor, which
// ends the process when memory runs out, so that library only spells the strings and numbers.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace lazysparse::detail {

/// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_text(const std::string& value);
/// Null unless it is finite.
[[nodiscard]] std::string json_text(double value);
[[nodiscard]] std::string json_text(std::int64_t value);
[[nodiscard]] std::string json_text(int value);
[[nodiscard]] std::string json_text(bool value);

/// Each item is JSON already.
[[nodiscard]] std::string json_array(const std::vector<std::string>& items);

template <class T>
[[nodiscard]] std::string json_text(const std::optional<T>& value) {
  return value ? json_text(*value) : "null";
}

template <class T>
[[nodiscard]] std::string json_text(const std::vector<T>& values) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const T& value : values) items.push_back(json_text(value));
  return json_array(items);
}

struct JsonField {
  template <class T>
  JsonField(const std::string& name, const T& value)
      : text(json_text(name) + ": " + json_text(value)) {}

  std::string text;
};

[[nodiscard]] std::string json_object(std::initializer_list<JsonField> fields);

}  // namespace lazysparse::detail
