#include "runtime/io/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "runtime/io/messages.hpp"

namespace lazysparse::detail::io {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// As from_chars wants it: no leading plus, and an e where Fortran has D, Q or, as in 1.5-100,
/// no letter at all.
void respell(std::string_view text, std::string& plain) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  plain = text;
  // From the end, since the exponent is shorter than what precedes it.
  std::size_t digits = 0;
  while (digits < text.size() && is_digit(text[text.size() - 1 - digits])) ++digits;
  if (digits + 1 >= text.size()) return;
  const std::size_t last = text.size() - 1 - digits;
  const bool has_sign = text[last] == '+' || text[last] == '-';
  char& mark = plain[has_sign ? last - 1 : last];
  if (mark == 'D' || mark == 'd' || mark == 'Q' || mark == 'q') {
    mark = 'e';
  } else if (has_sign && digits == 3 && (is_digit(mark) || mark == '.') && text.find('.') != npos) {
    plain.insert(last, 1, 'e');
  }
}

/// The two parts of a number that from_chars has accepted.
struct Notation {
  explicit Notation(std::string_view number)
      : digits(number.substr(0, number.find_first_of("eE"))) {
    if (digits.size() == number.size()) return;
    std::string_view power = number.substr(digits.size() + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    if (std::from_chars(power.data(), power.data() + power.size(), exponent).ec != std::errc{})
      exponent = power.starts_with('-') ? INT64_MIN : INT64_MAX;
  }

  /// Of a number that is out of range, since from_chars does not tell at which end.
  [[nodiscard]] bool is_tiny() const {
    const auto point = static_cast<std::int64_t>(std::min(digits.find('.'), digits.size()));
    return exponent < static_cast<std::int64_t>(digits.find_first_of("123456789")) - point;
  }

  /// As 1.23457e+06 is. Without a point it counts as exact, since R writes 100000 as 1e+05.
  [[nodiscard]] bool is_cut_before_units() const {
    const std::size_t point = digits.find('.');
    return point != npos && exponent > std::ssize(digits.substr(point + 1));
  }

  std::string_view digits;
  std::int64_t exponent = 0;
};

template <class Real>
std::errc parse_real(std::string_view text, Real& value) {
  thread_local std::string plain;  // reused, since in a Fortran file every value comes this way
  respell(text, plain);
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  if (stop != end) return std::errc::invalid_argument;
  if (error != std::errc::result_out_of_range || !Notation(plain).is_tiny()) return error;
  value = plain.starts_with('-') ? -Real{0} : Real{0};
  return {};
}

bool has_decimal_comma(std::string_view text) {
  const std::size_t comma = text.find(',');
  return comma != npos && comma == text.rfind(',') && comma + 1 < text.size() &&
         is_digit(text[comma + 1]) && text.find('.', comma) == npos;
}

}  // namespace

std::string_view Fields::number_text(std::string_view what) {
  if (done()) reader_->fail(fmt::format("{} is missing.{}", what, reader_->truncation_hint()));
  const char* begin = next_;
  next_ = std::find_if(begin, end_, [](char c) { return c <= '%' && (c == '%' || is_blank(c)); });
  const std::string_view text(begin, next_);
  skip_blanks();
  return text;
}

std::int64_t Fields::unusual_whole(std::string_view what) {
  // Programs that save a table of triplets write indices as they write values: 3.0000e+00.
  constexpr double largest_exact = 0x1p53;
  const std::string_view text = number_text(what);
  double value = 0;
  if (parse_real(text, value) != std::errc{} || value != std::trunc(value)) {
    // Alone on its line, 1,2 is more likely two fields.
    if (has_decimal_comma(text) && !done()) reject_decimal_comma(what, text);
    reject(what, text, "a whole number");
  }
  if (std::abs(value) > largest_exact) {
    reader_->fail(fmt::format("{} {} is far beyond the limit.", what, excerpt(text)));
  }
  thread_local std::string plain;
  respell(text, plain);
  if (Notation(plain).is_cut_before_units()) {
    reader_->fail(fmt::format(
        "{} {} lacks its last digits, so it may have been rounded. Save whole numbers in full, as "
        "%d does.",
        what, excerpt(text)));
  }
  return static_cast<std::int64_t>(value);
}

template <class Real>
Real Fields::unusual_real(std::string_view what) {
  const std::string_view text = number_text(what);
  Real value = 0;
  const std::errc error = parse_real(text, value);
  if (error == std::errc{}) return value;
  if (error == std::errc::result_out_of_range) {
    double wide = 0;
    const bool fits_double = parse_real(text, wide) == std::errc{};
    reader_->fail(fmt::format("{} {} overflows {}", what, excerpt(text),
                              fits_double ? "single precision. Read the file in double precision."
                                          : "double precision."));
  }
  if (has_decimal_comma(text)) reject_decimal_comma(what, text);
  reject(what, text, "a number");
}

template float Fields::unusual_real<float>(std::string_view);
template double Fields::unusual_real<double>(std::string_view);

void Fields::reject_decimal_comma(std::string_view what, std::string_view text) const {
  reader_->fail(fmt::format(
      "{} {} has a decimal comma. Save the file with decimal points and no thousands separators.",
      what, excerpt(text)));
}

void Fields::reject(std::string_view what, std::string_view text, std::string_view wanted) const {
  std::string_view hint;
  if (text.ends_with('\0')) {
    hint = zero_bytes_hint;
  } else if (text.find_first_of(",;") != npos) {
    hint = " Fields are separated by spaces or tabs, and hold no commas or semicolons.";
  } else if (std::ranges::any_of(text, [](unsigned char c) { return c > 127; })) {
    hint = " It holds a character that is not plain ASCII, such as a typographic minus.";
  } else if (std::ranges::any_of(text, [](char c) { return c < ' ' || c > '~'; })) {
    hint = " It holds a control character, so the file seems to be damaged, or is not text.";
  } else if (done()) {
    hint = reader_->truncation_hint();
  }
  reader_->fail(fmt::format("{} {} is not {}.{}", what, excerpt(text), wanted, hint));
}

}  // namespace lazysparse::detail::io
