#include "tests/support/data.hpp"

#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

#include "tests/support/environment.hpp"

namespace lazysparse::test {
namespace {

using Cells = std::map<std::string, std::string>;

Cells cells_by_column(const std::string& header, const std::string& line) {
  std::istringstream names(header);
  std::istringstream texts(line);
  Cells cells;
  for (std::string name; std::getline(names, name, '\t');) std::getline(texts, cells[name], '\t');
  return cells;
}

std::optional<double> optional_number(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(std::stod(text));
}

Expected parse_row(const Cells& cells) {
  Expected row;
  row.file = cells.at("file");
  row.kind = cells.at("kind");
  if (row.kind == "invalid") return row;
  row.rows = std::stoll(cells.at("rows"));
  row.cols = std::stoll(cells.at("cols"));
  row.nnz = std::stoll(cells.at("nnz"));
  row.field = cells.at("field");
  row.cond2 = optional_number(cells.at("cond2"));
  row.norm_ax = std::stod(cells.at("norm_Ax"));
  row.norm_aty = std::stod(cells.at("norm_ATy"));
  row.fro_ata = std::stod(cells.at("fro_ATA"));
  row.norm_solve = optional_number(cells.at("norm_solve"));
  row.norm_lstsq = optional_number(cells.at("norm_lstsq"));
  return row;
}

}  // namespace

std::filesystem::path data_folder() { return environment("LAZYSPARSE_TEST_DATA"); }

std::vector<Expected> read_expected() {
  const std::filesystem::path path = data_folder() / "expected.tsv";
  std::ifstream table(path);
  std::string header;
  std::getline(table, header);
  std::vector<Expected> rows;
  for (std::string line; std::getline(table, line);) {
    rows.push_back(parse_row(cells_by_column(header, line)));
  }
  if (rows.empty()) throw std::runtime_error(path.string() + " is missing or has no rows.");
  return rows;
}

}  // namespace lazysparse::test
