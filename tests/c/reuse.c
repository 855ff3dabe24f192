/* Running a formula again, and the lives of handles. */
#include <pthread.h>
#include <string.h>

#include "checks.h"
#include "counts.h"

static void new_values_repeat_no_symbolic_work(Fixture* f) {
  lazysparse_formula* formula;
  const long at_first = symbolic_runs();
  long symbolic = 0, plans = 0;
  CHECK_OK(lazysparse_set_real(f->context, "mu", 0));
  CHECK_OK(lazysparse_compile(f->context, "solve(transpose(A)*A + mu*identity(2), u)", &formula));
  for (int step = 1; step <= 8; ++step) {
    const double mu = 0.3 * step, a = step * step + 9 + mu, b = 12, d = 20 + mu;
    f->values[0] = f->u[0] = step;
    CHECK_OK(lazysparse_changed(f->context, "A"));
    CHECK_OK(lazysparse_set_real(f->context, "mu", mu));
    CHECK_OK(lazysparse_run(formula, "x"));
    CHECK_VALUES(f->x, (d * step - b * 2) / (a * d - b * b), (a * 2 - b * step) / (a * d - b * b));
    if (step == 3) { /* a plan has its final form by its third run */
      symbolic = symbolic_runs();
      plans = plans_built();
    }
  }
  CHECK(symbolic > at_first);
  CHECK(symbolic_runs() == symbolic);
  CHECK(plans_built() == plans);
  lazysparse_destroy_formula(formula);
}

static void keep(lazysparse_context* context, const char* text, const char* name) {
  lazysparse_formula* formula;
  CHECK_OK(lazysparse_compile(context, text, &formula));
  CHECK_OK(lazysparse_run_and_keep(formula, name));
  lazysparse_destroy_formula(formula);
}

/* With a floor of zero the result is sparse, and with any above it a vector. */
static void a_sparse_column_fills_a_vector(Fixture* f) {
  keep(f->context, "slice(A, {0, 3}, {0, 1})", "s");
  CHECK_OK(lazysparse_set_real(f->context, "floor", 2));
  CHECK_OK(run_text(f->context, "max(s, floor)", "y"));
  CHECK_VALUES(f->y, 2, 2, 3);
  CHECK_OK(lazysparse_set_real(f->context, "floor", 0));
  CHECK_OK(run_text(f->context, "max(s, floor)", "y"));
  CHECK_VALUES(f->y, 1, 0, 3);
}

static void work_on_kept_results_is_not_repeated(Fixture* f) {
  const long at_first = numeric_runs();
  long numeric = 0;
  keep(f->context, "u", "m");
  f->u[0] = 23;
  f->u[1] = 34;
  for (int step = 1; step <= 6; ++step) {
    CHECK_OK(run_text(f->context, "solve(diag(m) + transpose(A)*A, u)", "x"));
    CHECK_VALUES(f->x, 1, 1);
    if (step == 4) numeric = numeric_runs();
  }
  CHECK(numeric > at_first);
  CHECK(numeric_runs() == numeric);
}

static void results_of_any_kind_can_be_kept(Fixture* f) {
  keep(f->context, "transpose(A) * A", "K");
  keep(f->context, "sum(u)", "s");
  keep(f->context, "u", "v");
  for (int step = 0; step < 2; ++step) keep(f->context, "s * v", "v");
  CHECK_OK(run_text(f->context, "K * v", "x"));
  CHECK_VALUES(f->x, 9 * 34, 9 * 52);
  CHECK_FAILS(INPUT_ERROR, "kept by the context", run_text(f->context, "u", "v"));
}

static void indices_can_be_bound(Fixture* f) {
  int32_t from_one[] = {2, 2, 1};
  const int64_t wide[] = {0, 1, 0};
  const float single[] = {5, 6};
  CHECK_OK(lazysparse_bind_indices(f->context, "i", 3, from_one, LAZYSPARSE_ONE_BASED));
  CHECK_OK(lazysparse_bind_indices(f->context, "j", 3, wide, LAZYSPARSE_INDEX_64));
  from_one[0] = 1;
  CHECK_OK(run_text(f->context, "gather(u, i) + 10 * gather(u, j)", "y"));
  CHECK_VALUES(f->y, 12, 22, 11);
  CHECK_OK(lazysparse_bind_vector(f->context, "s", LAZYSPARSE_FLOAT, 2, single, 0));
  CHECK(scalar_of(f->context, "sum(identity(3) * gather(s, j))") == 16);
  CHECK_FAILS(INPUT_ERROR, "ON_DEVICE",
              lazysparse_bind_indices(f->context, "i", 3, wide, LAZYSPARSE_ON_DEVICE));
  CHECK_FAILS(INPUT_ERROR, "",
              lazysparse_bind_indices(f->context, "i", 3, wide,
                                      LAZYSPARSE_INDEX_64 | LAZYSPARSE_ONE_BASED));
}

static void a_run_changes_all_that_shares_its_target(Fixture* f) {
  CHECK_OK(lazysparse_bind_vector(f->context, "last_row", LAZYSPARSE_DOUBLE, 2, f->values + 2,
                                  LAZYSPARSE_WRITABLE));
  for (int step = 1; step <= 4; ++step) {
    CHECK_OK(run_text(f->context, "2 * last_row", "last_row"));
    CHECK(scalar_of(f->context, "sum(values(transpose(A) * A))") == 5 + 49 * (1 << 2 * step));
  }
}

static void a_sparse_result_changes_what_is_bound_to_its_arrays(Fixture* f) {
  int32_t offsets[4], columns[4];
  lazysparse_formula* formula;
  CHECK_OK(lazysparse_compile(f->context, "2 * A", &formula));
  for (int step = 1; step <= 4; ++step) {
    CHECK_OK(
        lazysparse_run_sparse(formula, LAZYSPARSE_DOUBLE, 3, 2, 4, offsets, columns, f->values, 0));
    CHECK(scalar_of(f->context, "sum(values(transpose(A) * A))") == 54 * (1 << 2 * step));
  }
  lazysparse_destroy_formula(formula);
}

static void a_default_context_is_its_own(Fixture* f) {
  const long before = plans_built();
  CHECK(scalar_of(f->context, "sum(abs(abs(abs(u))) + u)") == 6);
  CHECK(plans_built() == before);
}

static void names_can_be_bound_again(Fixture* f) {
  lazysparse_formula* formula;
  const double longer[] = {1, 1, 1};
  CHECK_OK(lazysparse_compile(f->context, "2 * u", &formula));
  CHECK_OK(lazysparse_bind_vector(f->context, "u", LAZYSPARSE_DOUBLE, 3, longer, 0));
  CHECK_OK(lazysparse_run(formula, "y"));
  CHECK_VALUES(f->y, 2, 2, 2);
  lazysparse_destroy_formula(formula);
}

static void indices_are_read_at_every_run(Fixture* f) {
  lazysparse_formula* formula;
  CHECK_OK(lazysparse_compile(f->context, "gather(u, y)", &formula));
  f->y[1] = 1;
  CHECK_OK(lazysparse_run(formula, "y"));
  CHECK_VALUES(f->y, 1, 2, 1);
  lazysparse_destroy_formula(formula);
}

static void plan_names_the_inputs(Fixture* f) {
  lazysparse_formula* formula;
  const char* plan = "";
  CHECK_OK(lazysparse_compile(f->context, "norm(y - A*u)", &formula));
  CHECK_OK(lazysparse_explain(formula, &plan));
  CHECK(strstr(plan, "norm(y - A * u)") != NULL && strstr(plan, "3x2 sparse matrix") != NULL);
  lazysparse_destroy_formula(formula);
}

static void formula_outlives_its_context(Fixture* f) {
  lazysparse_context* cpu;
  lazysparse_formula* formula;
  const char* plan = "";
  CHECK_OK(lazysparse_create_context("cpu", &cpu));
  CHECK_OK(lazysparse_bind_vector(cpu, "v", LAZYSPARSE_DOUBLE, 2, f->u, LAZYSPARSE_WRITABLE));
  CHECK_OK(lazysparse_compile(cpu, "v + {10, 20}", &formula));
  lazysparse_destroy_context(cpu);
  CHECK_OK(lazysparse_run(formula, "v"));
  CHECK_VALUES(f->u, 11, 22);
  CHECK_OK(lazysparse_explain(formula, &plan));
  CHECK(strstr(plan, "Plan for cpu") != NULL);
  lazysparse_destroy_formula(formula);
}

enum { threads = 3, turns = 50 };

/* Gives null unless all went well, and the last error was this thread's own. */
static void* count_up(void* formula) {
  int ok = strcmp(lazysparse_last_error(), "") == 0;
  for (int k = 0; k < turns; ++k) ok &= lazysparse_run(formula, "x") == LAZYSPARSE_OK;
  ok &= lazysparse_run(formula, "elsewhere") == LAZYSPARSE_INPUT_ERROR;
  return ok && strstr(lazysparse_last_error(), "elsewhere") != NULL ? formula : NULL;
}

static void threads_take_turns(Fixture* f) {
  lazysparse_formula* formula;
  pthread_t others[threads];
  CHECK_OK(lazysparse_compile(f->context, "x + u", &formula));
  CHECK_FAILS(INPUT_ERROR, "here", lazysparse_run(formula, "here"));
  for (int k = 0; k < threads; ++k) CHECK(pthread_create(&others[k], NULL, count_up, formula) == 0);
  for (int k = 0; k < threads; ++k) {
    void* outcome = NULL;
    CHECK(pthread_join(others[k], &outcome) == 0 && outcome != NULL);
  }
  CHECK_VALUES(f->x, threads * turns, 2 * threads * turns);
  CHECK(strstr(lazysparse_last_error(), "'here'") != NULL);
  lazysparse_destroy_formula(formula);
}

static void counted_cases(void) {
  run_case(new_values_repeat_no_symbolic_work);
  run_case(work_on_kept_results_is_not_repeated);
}

void test_reuse(void) {
  with_counts(counted_cases);
  run_case(a_sparse_result_changes_what_is_bound_to_its_arrays);
  run_case(a_default_context_is_its_own);
  run_case(results_of_any_kind_can_be_kept);
  run_case(a_sparse_column_fills_a_vector);
  run_case(indices_can_be_bound);
  run_case(a_run_changes_all_that_shares_its_target);
  run_case(names_can_be_bound_again);
  run_case(indices_are_read_at_every_run);
  run_case(plan_names_the_inputs);
  run_case(formula_outlives_its_context);
  run_case(threads_take_turns);
}
