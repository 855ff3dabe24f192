#include <fmt/compile.h>
#include <fmt/format.h>

#include <lazysparse/errors.hpp>
#include <lazysparse/matrix_market.hpp>
#include <ostream>

#include "compiler/elements.hpp"
#include "runtime/backend/quiet_arithmetic.hpp"
#include "runtime/io/host_matrix.hpp"
#include "runtime/io/host_numbers.hpp"
#include "runtime/io/output_file.hpp"

namespace lazysparse::detail {
namespace io {
namespace {

/// A term on the host, fetched before any output so that a failed run writes nothing.
class Contents {
 public:
  explicit Contents(const untyped::Term& term)
      : layout_(term.rank() == Rank::sparse ? Layout::coordinate : Layout::array),
        field_(field_for(term.element())),
        rows_(term.rows()),
        cols_(term.cols()),
        count_(rows_ * cols_) {
    if (layout_ == Layout::coordinate) {
      untyped::read_pattern(term, offsets_, columns_);
      count_ = offsets_.back();
    }
    if (term.element() == Element::i64) {
      integers_ = read_entries<std::int64_t>(term, count_);
    } else {
      // Floats are written as doubles, since a file does not state its precision to its readers.
      numbers_ = host_numbers(term, count_);
    }
  }

  void write_to(const Sink& sink) const {
    constexpr std::size_t flush_size = std::size_t{1} << 16;
    const bool coordinate = layout_ == Layout::coordinate;
    fmt::memory_buffer text;
    const fmt::appender out(text);
    fmt::format_to(out, "%%MatrixMarket matrix {} {} general\n{} {}{}\n", word_for(layout_),
                   word_for(field_), rows_, cols_, coordinate ? fmt::format(" {}", count_) : "");
    std::int64_t row = 0;
    for (std::int64_t k = 0; k < count_; ++k) {
      if (coordinate) {
        while (offsets_[row + 1] <= k) ++row;
        fmt::format_to(out, FMT_COMPILE("{} {} "), row + 1, columns_[k] + 1);
      }
      write_value(out, k);
      if (text.size() >= flush_size) {
        sink({text.data(), text.size()});
        text.clear();
      }
    }
    sink({text.data(), text.size()});
  }

 private:
  static Field field_for(Element element) {
    if (is_complex_element(element)) return Field::complex;
    return is_field_element(element) ? Field::real : Field::integer;
  }

  void write_value(fmt::appender out, std::int64_t k) const {
    if (!integers_.empty()) {
      fmt::format_to(out, FMT_COMPILE("{}\n"), integers_[k]);
    } else if (field_ == Field::complex) {
      fmt::format_to(out, FMT_COMPILE("{} {}\n"), numbers_[2 * k], numbers_[2 * k + 1]);
    } else {
      fmt::format_to(out, FMT_COMPILE("{}\n"), numbers_[k]);
    }
  }

  Layout layout_;
  Field field_;
  std::int64_t rows_;
  std::int64_t cols_;
  std::int64_t count_;
  std::vector<std::int64_t> offsets_;
  std::vector<std::int64_t> columns_;
  std::vector<std::int64_t> integers_;
  std::vector<double> numbers_;
};

}  // namespace
}  // namespace io

void untyped::write_matrix_market(const std::filesystem::path& path, const Term& term) {
  const QuietArithmetic quiet;
  const io::Contents contents(with_result(term));
  io::write_file(path, [&](const io::Sink& sink) { contents.write_to(sink); });
}

void untyped::write_matrix_market(std::ostream& out, const Term& term) {
  const QuietArithmetic quiet;
  io::Contents(with_result(term)).write_to([&](std::string_view text) {
    if (!out.write(text.data(), static_cast<std::streamsize>(text.size())).flush()) {
      throw InputError("cannot write the result: the output stream failed.");
    }
  });
}

}  // namespace lazysparse::detail
