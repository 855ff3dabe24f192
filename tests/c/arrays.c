/* Every layout and type, in and out. */
#include <complex.h>
#include <string.h>

#include "checks.h"

static void sparse_layouts(Fixture* f) {
  const int offsets[2][4] = {{0, 1, 2, 4}, {0, 2, 4}}, indices[2][4] = {{0, 1, 0, 1}, {0, 2, 1, 2}};
  const double values[2][4] = {{1, 2, 3, 4}, {1, 3, 2, 4}};
  lazysparse_formula* doubled;
  CHECK_OK(lazysparse_compile(f->context, "A + A", &doubled));
  for (int layout = 0; layout < 8; ++layout) {
    const int csc = layout & 1, base = layout >> 1 & 1, wide = layout >> 2;
    const lazysparse_flags flags =
        csc * LAZYSPARSE_CSC | base * LAZYSPARSE_ONE_BASED | wide * LAZYSPARSE_INDEX_64;
    union {
      int32_t narrow[4];
      int64_t wide[4];
    } in[2], out[2];
    const size_t index_bytes = wide ? 8 : 4;
    double twice[4];
    for (int k = 0; k < 4; ++k) {
      if (wide) {
        in[0].wide[k] = offsets[csc][k] + base;
        in[1].wide[k] = indices[csc][k] + base;
      } else {
        in[0].narrow[k] = offsets[csc][k] + base;
        in[1].narrow[k] = indices[csc][k] + base;
      }
    }
    CHECK_OK(lazysparse_bind_sparse(f->context, "A", LAZYSPARSE_DOUBLE, 3, 2, 4, &in[0], &in[1],
                                    values[csc], flags));
    memset(f->y, 0, sizeof f->y);
    CHECK_OK(run_text(f->context, "A * u", "y"));
    CHECK_VALUES(f->y, 1, 4, 11);

    memset(out, 0, sizeof out);
    CHECK_OK(
        lazysparse_run_sparse(doubled, LAZYSPARSE_DOUBLE, 3, 2, 4, &out[0], &out[1], twice, flags));
    CHECK(memcmp(&out[0], &in[0], (csc ? 3 : 4) * index_bytes) == 0);
    CHECK(memcmp(&out[1], &in[1], 4 * index_bytes) == 0);
    for (int k = 0; k < 4; ++k) CHECK(twice[k] == 2 * values[csc][k]);
  }
  lazysparse_destroy_formula(doubled);
}

static void dense_layouts(Fixture* f) {
  const double by_columns[] = {1, 3, -9, 2, 4}, by_rows[] = {1, 2, -9, -9, 3, 4};
  double out[] = {7, 7, 7, 7, 7, 7, 7, 7};
  lazysparse_context* c = f->context;
  CHECK_OK(lazysparse_bind_dense(c, "C", LAZYSPARSE_DOUBLE, 2, 2, by_columns, 3, 0));
  CHECK_OK(lazysparse_bind_dense(c, "R", LAZYSPARSE_DOUBLE, 2, 2, by_rows, 4, LAZYSPARSE_BY_ROWS));
  CHECK_OK(lazysparse_bind_dense(c, "Y", LAZYSPARSE_DOUBLE, 3, 2, out, 4, LAZYSPARSE_WRITABLE));
  CHECK_OK(run_text(c, "A * R", "Y"));
  CHECK_VALUES(out, 1, 6, 15, 7, 2, 8, 22, 7);
  CHECK_OK(lazysparse_bind_dense(c, "Y", LAZYSPARSE_DOUBLE, 3, 2, out, 3,
                                 LAZYSPARSE_WRITABLE | LAZYSPARSE_BY_ROWS));
  CHECK_OK(run_text(c, "A * C", "Y"));
  CHECK_VALUES(out, 1, 2, 15, 6, 8, 8, 15, 22);
}

/* constant(...) takes the type of the arrays in the formula, whatever else is bound. */
static void element_types(Fixture* f) {
  float s[] = {1, 2};
  float complex c[] = {1, I};
  double complex z[] = {1, I};
  CHECK_OK(lazysparse_bind_vector(f->context, "s", LAZYSPARSE_FLOAT, 2, s, LAZYSPARSE_WRITABLE));
  CHECK_OK(
      lazysparse_bind_vector(f->context, "c", LAZYSPARSE_COMPLEX_FLOAT, 2, c, LAZYSPARSE_WRITABLE));
  CHECK_OK(lazysparse_bind_vector(f->context, "z", LAZYSPARSE_COMPLEX_DOUBLE, 2, z,
                                  LAZYSPARSE_WRITABLE));
  CHECK_OK(lazysparse_set_real(f->context, "half", 0.5));
  CHECK_OK(lazysparse_set_complex(f->context, "w", 0, 2));
  CHECK_OK(lazysparse_set_integer(f->context, "n", 2));
  CHECK_OK(run_text(f->context, "half * s + constant(n, 1)", "s"));
  CHECK(s[0] == 1.5f && s[1] == 2);
  CHECK_OK(run_text(f->context, "w * c + constant(n, 1)", "c"));
  CHECK(c[0] == 1 + 2 * I && c[1] == -1);
  CHECK_OK(run_text(f->context, "w * z + constant(n, half)", "z"));
  CHECK(z[0] == 0.5 + 2 * I && z[1] == -1.5);
  CHECK_OK(run_text(f->context, "u + constant(n, 1)", "x"));
  CHECK_VALUES(f->x, 2, 3);
  CHECK(scalar_of(f->context, "sum(s)") == 3.5);
}

static void scalars(Fixture* f) {
  lazysparse_formula* formula;
  double parts[2];
  CHECK(scalar_of(f->context, "dot(u, u)") == 5);
  CHECK(scalar_of(f->context, "A.nnz()") == 4);
  CHECK(scalar_of(f->context, "sum(u) > 2") == 1);
  CHECK_OK(lazysparse_compile(f->context, "sum(u) * (1 + 2i)", &formula));
  CHECK_OK(lazysparse_run_scalar(formula, &parts[0], &parts[1]));
  CHECK_VALUES(parts, 3, 6);
  CHECK_FAILS(INPUT_ERROR, "imaginary part", lazysparse_run_scalar(formula, parts, NULL));
  lazysparse_destroy_formula(formula);
}

static void bind_two_entries(Fixture* f, int32_t* offsets, int32_t* columns, double* values) {
  CHECK_OK(lazysparse_bind_sparse(f->context, "M", LAZYSPARSE_DOUBLE, 2, 2, 2, offsets, columns,
                                  values, 0));
}

static void result_over_a_bound_matrix(Fixture* f) {
  lazysparse_formula* formula;
  int32_t offsets[] = {0, 1, 2}, columns[] = {0, 1};
  double values[] = {2, 3};
  bind_two_entries(f, offsets, columns, values);
  CHECK_OK(lazysparse_compile(f->context, "M * sparse(dense(M) * 0 + 1 - identity(2))", &formula));
  CHECK_OK(lazysparse_run_sparse(formula, LAZYSPARSE_DOUBLE, 2, 2, 2, offsets, columns, values, 0));
  CHECK(columns[0] == 1 && columns[1] == 0);
  CHECK_FAILS(INPUT_ERROR, "M", run_text(f->context, "M * u", "x"));
  bind_two_entries(f, offsets, columns, values);
  CHECK_OK(run_text(f->context, "M * u", "x"));
  CHECK_VALUES(f->x, 4, 3);
  lazysparse_destroy_formula(formula);
}

static void empty_result_over_a_matrix(Fixture* f) {
  lazysparse_formula* formula;
  int32_t offsets[] = {0, 1, 2}, indices[] = {0, 1};
  double values[] = {3, 4};
  bind_two_entries(f, offsets, indices, values);
  CHECK_OK(lazysparse_compile(f->context, "triu(M, 1)", &formula));
  CHECK_OK(lazysparse_run_sparse(formula, LAZYSPARSE_DOUBLE, 2, 2, 2, offsets, indices, values, 0));
  CHECK(offsets[2] == 0);
  CHECK_FAILS(INPUT_ERROR, "M", run_text(f->context, "M * u", "x"));
  lazysparse_destroy_formula(formula);
}

/* A full matrix keeps its pattern, but its values may be written in another order. */
static void result_in_another_order(Fixture* f) {
  const struct {
    int32_t first_index;
    lazysparse_flags bound, written;
    int stays_bound;
  } cases[] = {{0, 0, 0, 1},
               {0, LAZYSPARSE_CSC, LAZYSPARSE_CSC, 1},
               {1, 0, 0, 0},
               {0, 0, LAZYSPARSE_CSC, 0},
               {0, LAZYSPARSE_CSC, 0, 0}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; ++k) {
    lazysparse_formula* formula;
    const int32_t first = cases[k].first_index;
    int32_t offsets[] = {0, 2, 4}, indices[] = {first, 1 - first, first, 1 - first};
    double values[] = {1, 2, 3, 4};
    CHECK_OK(lazysparse_bind_sparse(f->context, "M", LAZYSPARSE_DOUBLE, 2, 2, 4, offsets, indices,
                                    values, cases[k].bound));
    CHECK_OK(lazysparse_compile(f->context, "2 * M", &formula));
    CHECK_OK(lazysparse_run_sparse(formula, LAZYSPARSE_DOUBLE, 2, 2, 4, offsets, indices, values,
                                   cases[k].written));
    if (cases[k].stays_bound) {
      CHECK(scalar_of(f->context, "trace(M)") == 10);
    } else {
      CHECK_FAILS(INPUT_ERROR, "M", run_text(f->context, "M * u", "x"));
    }
    lazysparse_destroy_formula(formula);
  }
}

static void sparse_result(Fixture* f) {
  lazysparse_formula* formula;
  int64_t rows, cols, entries;
  int32_t offsets[4] = {-1}, columns[7];
  double values[7] = {-1};
  CHECK_OK(lazysparse_compile(f->context, "A * transpose(A)", &formula));
  CHECK_OK(lazysparse_result_size(formula, &rows, &cols, &entries));
  CHECK(rows == 3 && cols == 3 && entries == 7);
  CHECK_FAILS(
      SHAPE_ERROR, "has 7 entries, but there is room for 6",
      lazysparse_run_sparse(formula, LAZYSPARSE_DOUBLE, 3, 3, 6, offsets, columns, values, 0));
  CHECK(offsets[0] == -1 && values[0] == -1);
  CHECK_OK(lazysparse_run_sparse(formula, LAZYSPARSE_DOUBLE, 3, 3, 7, offsets, columns, values, 0));
  CHECK(memcmp(offsets, (const int32_t[]){0, 2, 4, 7}, sizeof offsets) == 0);
  CHECK(memcmp(columns, (const int32_t[]){0, 2, 1, 2, 0, 1, 2}, sizeof columns) == 0);
  CHECK_VALUES(values, 1, 3, 4, 8, 3, 8, 25);

  /* Bound, the same arrays take later results, and are read with their new values. */
  CHECK_OK(lazysparse_bind_sparse(f->context, "G", LAZYSPARSE_DOUBLE, 3, 3, 7, offsets, columns,
                                  values, LAZYSPARSE_WRITABLE));
  CHECK(scalar_of(f->context, "trace(G)") == 30);
  f->values[0] = -2;
  CHECK_OK(lazysparse_changed(f->context, "A"));
  CHECK_OK(lazysparse_run(formula, "G"));
  CHECK_VALUES(values, 4, -6, 4, 8, -6, 8, 25);
  CHECK(scalar_of(f->context, "trace(G)") == 33);
  lazysparse_destroy_formula(formula);
}

static void empty_arrays(Fixture* f) {
  const int32_t offsets[] = {0, 0, 0};
  CHECK_OK(
      lazysparse_bind_vector(f->context, "e", LAZYSPARSE_DOUBLE, 0, NULL, LAZYSPARSE_WRITABLE));
  CHECK_OK(lazysparse_bind_dense(f->context, "D", LAZYSPARSE_DOUBLE, 0, 2, NULL, 0, 0));
  CHECK_OK(
      lazysparse_bind_sparse(f->context, "Z", LAZYSPARSE_DOUBLE, 2, 0, 0, offsets, NULL, NULL, 0));
  CHECK_OK(run_text(f->context, "D * u", "e"));
  CHECK_OK(run_text(f->context, "Z * e + u", "x"));
  CHECK_VALUES(f->x, 1, 2);
}

void test_arrays(void) {
  run_case(sparse_layouts);
  run_case(dense_layouts);
  run_case(element_types);
  run_case(scalars);
  run_case(sparse_result);
  run_case(result_over_a_bound_matrix);
  run_case(empty_result_over_a_matrix);
  run_case(result_in_another_order);
  run_case(empty_arrays);
}
