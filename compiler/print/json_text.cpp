#include "compiler/print/json_text.hpp"

#include <nlohmann/json.hpp>

namespace lazysparse::detail {
namespace {

std::string in_brackets(char opening, const std::vector<std::string>& items, char closing) {
  if (items.empty()) return {opening, closing};
  std::string text(1, opening);
  for (const std::string& item : items) {
    text += &item == items.data() ? "\n  " : ",\n  ";
    // A line end inside a string is escaped, so each of these is layout.
    for (const char letter : item) {
      text += letter;
      if (letter == '\n') text += "  ";
    }
  }
  return text + '\n' + closing;
}

}  // namespace

std::string json_text(const std::string& value) {
  return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_text(double value) { return nlohmann::json(value).dump(); }

std::string json_text(std::int64_t value) { return std::to_string(value); }

std::string json_text(int value) { return std::to_string(value); }

std::string json_text(bool value) { return value ? "true" : "false"; }

std::string json_array(const std::vector<std::string>& items) {
  return in_brackets('[', items, ']');
}

std::string json_object(std::initializer_list<JsonField> fields) {
  std::vector<std::string> items;
  items.reserve(fields.size());
  for (const JsonField& field : fields) items.push_back(field.text);
  return in_brackets('{', items, '}');
}

}  // namespace lazysparse::detail
