// Y = A * X or transpose(A) * X, many times over with one matrix. X has one column or several.
#pragma once

#include <complex>
#include <type_traits>

#include "benchmarks/device.hpp"
#include "benchmarks/harness.hpp"
#include "benchmarks/registry.hpp"

namespace lazysparse::bench {

struct ProductForm {
  bool transposed = false;
  int columns = 1;
};

/// The operands and the right answer. Dense ones are stored by columns.
template <class T>
class Product {
 public:
  Product(const HostMatrix& matrix, ProductForm product_form)
      : A(matrix),
        form(product_form),
        x_rows(form.transposed ? A.rows() : A.cols),
        y_rows(form.transposed ? A.cols : A.rows()),
        x(converted(random_vector(x_rows * form.columns))),
        expected_(static_cast<std::size_t>(y_rows) * form.columns) {
    if constexpr (!std::is_same_v<T, double>) values_ = converted(A.values);
    for (std::size_t j = 0; j < static_cast<std::size_t>(form.columns); ++j) {
      add_product(A, values().data(), form.transposed, x.data() + j * x_rows,
                  expected_.data() + j * y_rows);
    }
  }

  [[nodiscard]] const std::vector<T>& values() const {
    if constexpr (std::is_same_v<T, double>) {
      return A.values;
    } else {
      return values_;
    }
  }

  /// Products run back to back, since one can be shorter than a wait for the device.
  void measure(const Measure& measure_trial, const Action& multiply_once,
               const std::function<std::vector<T>()>& read_result) const {
    const int batch = !on_gpu() ? 2 : form.columns == 1 ? 50 : 10;
    const auto run = [&] {
      for (int k = 0; k < batch; ++k) multiply_once();
    };
    const double tolerance = std::is_same_v<T, float> ? 1e-4 : 1e-12;
    measure_trial({.run = run,
                   .check = [&] { require_close("y", read_result(), expected_, tolerance); },
                   .operations = batch});
  }

  /// What one pass over compressed rows, X and Y moves.
  [[nodiscard]] double bytes() const {
    return csr_bytes(A.rows(), A.entries(), sizeof(T)) +
           static_cast<double>((x.size() + expected_.size()) * sizeof(T));
  }

  const HostMatrix& A;
  ProductForm form;
  int x_rows;
  int y_rows;
  std::vector<T> x;

 private:
  static std::vector<T> converted(const std::vector<double>& reals) {
    std::vector<T> items(reals.begin(), reals.end());
    if constexpr (!std::is_floating_point_v<T>) {
      for (std::size_t k = 0; k < items.size(); ++k) items[k].imag(reals[items.size() - 1 - k]);
    }
    return items;
  }

  std::vector<T> values_;
  std::vector<T> expected_;
};

/// Calls add(table, form, body) for each table of products. The body runs a cell by calling
/// contestant(state, product), where `product` is a Product<T> for the table's element type.
template <class Contestant, class Add>
void for_each_product_table(Contestant contestant, Add add) {
  const auto table = [&]<class T>(const char* name, T, ProductForm form) {
    add(name, form, Body([=](benchmark::State& state, const HostMatrix& A) {
          const auto& product = shared_in_row<Product<T>>(A, form);
          contestant(state, product);
          state.counters["bytes"] = product.bytes();
        }));
  };
  table("spmv", 0.0, {});
  table("spmv_transposed", 0.0, {.transposed = true});
  table("spmv_float", 0.0F, {});
  table("spmv_complex", std::complex<double>(), {});
  table("spmm_8", 0.0, {.columns = 8});
  table("spmm_64", 0.0, {.columns = 64});
  table("spmm_float", 0.0F, {.columns = 64});
  table("spmm_complex", std::complex<double>(), {.columns = 64});
}

}  // namespace lazysparse::bench
