/* The C interface: bind your arrays to names, compile a formula of those names, and run it. */
#ifndef LAZYSPARSE_LAZYSPARSE_H
#define LAZYSPARSE_LAZYSPARSE_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C99. */
#include <stdint.h>

#if defined(__GNUC__)
#define LAZYSPARSE_C_API __attribute__((visibility("default")))
#else
#define LAZYSPARSE_C_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A device, and the names bound on it. Calls on one context and its formulas take turns. */
typedef struct lazysparse_context lazysparse_context;
typedef struct lazysparse_formula lazysparse_formula;

/* Later versions may add failures: treat all that is not LAZYSPARSE_OK as one. */
typedef int lazysparse_status;
enum {
  LAZYSPARSE_OK = 0,
  LAZYSPARSE_INPUT_ERROR = 1, /* a wrong argument, array or formula */
  LAZYSPARSE_SHAPE_ERROR = 2,
  LAZYSPARSE_SOLVE_ERROR = 3, /* a system has no acceptable solution */
  LAZYSPARSE_DEVICE_ERROR = 4,
  LAZYSPARSE_OUT_OF_MEMORY = 5,
  LAZYSPARSE_OTHER_ERROR = 6
};

/* Of the values of an array. A complex value is its real part, then its imaginary part. */
typedef int lazysparse_type;
enum {
  LAZYSPARSE_FLOAT = 1,
  LAZYSPARSE_DOUBLE = 2,
  LAZYSPARSE_COMPLEX_FLOAT = 3,
  LAZYSPARSE_COMPLEX_DOUBLE = 4
};

/* Joined with |. A flag that a function does not list is an error. */
typedef int lazysparse_flags;
enum {
  LAZYSPARSE_WRITABLE = 1,   /* lazysparse_run may write the values */
  LAZYSPARSE_ON_DEVICE = 2,  /* all the arrays are on the context's GPU, not on the host */
  LAZYSPARSE_BY_ROWS = 4,    /* a dense matrix lies row by row, not column by column */
  LAZYSPARSE_CSC = 8,        /* a sparse matrix has compressed columns, not compressed rows */
  LAZYSPARSE_ONE_BASED = 16, /* offsets and indices count from 1, not from 0 */
  LAZYSPARSE_INDEX_64 = 32   /* offsets and indices are int64_t, not int32_t */
};

/* Why this thread's latest failed call failed. Never null, and valid until its next failure. */
LAZYSPARSE_C_API const char* lazysparse_last_error(void);

/* `device` is "cpu", "cuda:N", or "cuda" for this thread's current GPU. Null or "" stands for the
   environment variable LAZYSPARSE_DEVICE, or else the GPU if one works, or else the CPU. A failure
   gives null. */
LAZYSPARSE_C_API lazysparse_status lazysparse_create_context(const char* device,
                                                             lazysparse_context** context);
/* On "cuda" or "cuda:N", where null or "" is "cuda", and ordered on your cudaStream_t. A run into
   device memory is then only queued, and may be captured into your CUDA graph. */
LAZYSPARSE_C_API lazysparse_status
lazysparse_create_context_on_stream(const char* device, void* stream, lazysparse_context** context);
/* Its formulas go on working. Null is ignored. */
LAZYSPARSE_C_API void lazysparse_destroy_context(lazysparse_context* context);

/* Binding or setting a name replaces what it meant, also in formulas that are compiled already.
   Bound values are not copied: they must be there whenever a formula that names them is used. */

/* Flags: WRITABLE, ON_DEVICE. */
LAZYSPARSE_C_API lazysparse_status lazysparse_bind_vector(lazysparse_context* context,
                                                          const char* name, lazysparse_type type,
                                                          int64_t size, const void* values,
                                                          lazysparse_flags flags);
/* `leading_dimension` counts the values from the start of one column, or row, to that of the next.
   Flags: WRITABLE, ON_DEVICE, BY_ROWS. */
LAZYSPARSE_C_API lazysparse_status lazysparse_bind_dense(
    lazysparse_context* context, const char* name, lazysparse_type type, int64_t rows, int64_t cols,
    const void* values, int64_t leading_dimension, lazysparse_flags flags);
/* There are rows + 1 offsets, or cols + 1 with CSC, and nnz indices and values. Offsets and indices
   are checked and copied. Flags: WRITABLE, ON_DEVICE, CSC, ONE_BASED, INDEX_64. */
LAZYSPARSE_C_API lazysparse_status lazysparse_bind_sparse(lazysparse_context* context,
                                                          const char* name, lazysparse_type type,
                                                          int64_t rows, int64_t cols, int64_t nnz,
                                                          const void* offsets, const void* indices,
                                                          const void* values,
                                                          lazysparse_flags flags);
/* Positions for gather, scatter_add and permute, on the host. They are copied. Flags: ONE_BASED,
   INDEX_64. */
LAZYSPARSE_C_API lazysparse_status lazysparse_bind_indices(lazysparse_context* context,
                                                           const char* name, int64_t size,
                                                           const void* indices,
                                                           lazysparse_flags flags);
/* Says that you have written new values to a bound array. Without it, a run may use the old
   values of a sparse matrix, and succeed. Vectors and dense matrices are read at every run. */
LAZYSPARSE_C_API lazysparse_status lazysparse_changed(lazysparse_context* context,
                                                      const char* name);

/* Numbers take the precision of the operand that they meet. Sizes and seeds must be integers. */
LAZYSPARSE_C_API lazysparse_status lazysparse_set_integer(lazysparse_context* context,
                                                          const char* name, int64_t value);
LAZYSPARSE_C_API lazysparse_status lazysparse_set_real(lazysparse_context* context,
                                                       const char* name, double value);
LAZYSPARSE_C_API lazysparse_status lazysparse_set_complex(lazysparse_context* context,
                                                          const char* name, double real,
                                                          double imag);

/* Checks text such as "solve(transpose(A)*A, b)" against the names bound so far. A failure gives
   null. */
LAZYSPARSE_C_API lazysparse_status lazysparse_compile(lazysparse_context* context, const char* text,
                                                      lazysparse_formula** formula);
/* Null is ignored. */
LAZYSPARSE_C_API void lazysparse_destroy_formula(lazysparse_formula* formula);

/* Runs return once the result is in place, or queued on your stream. One that fails writes
   nothing. */

/* Writes to the WRITABLE array bound to `target`, which has the result's kind, type and shape; a
   sparse column also fills a vector. The formula may read that array too. */
LAZYSPARSE_C_API lazysparse_status lazysparse_run(lazysparse_formula* formula, const char* target);
/* Keeps the result in the context's memory, under a name that the formula may also read. It never
   changes, so factors and other work on it are kept too. */
LAZYSPARSE_C_API lazysparse_status lazysparse_run_and_keep(lazysparse_formula* formula,
                                                           const char* name);
/* `imag` may be null, unless the result is complex. */
LAZYSPARSE_C_API lazysparse_status lazysparse_run_scalar(lazysparse_formula* formula, double* real,
                                                         double* imag);
/* Writes a sparse result to host arrays, with sorted indices. `indices` and `values` have room for
   `capacity` entries. Flags: CSC, ONE_BASED, INDEX_64. */
LAZYSPARSE_C_API lazysparse_status lazysparse_run_sparse(lazysparse_formula* formula,
                                                         lazysparse_type type, int64_t rows,
                                                         int64_t cols, int64_t capacity,
                                                         void* offsets, void* indices, void* values,
                                                         lazysparse_flags flags);
/* A vector is n x 1, and a scalar 1 x 1. For the `entries` of a sparse result, this works out its
   pattern. Any of the three may be null. */
LAZYSPARSE_C_API lazysparse_status lazysparse_result_size(lazysparse_formula* formula,
                                                          int64_t* rows, int64_t* cols,
                                                          int64_t* entries);

/* The plan of the next run. The formula keeps the text, until it is explained again or destroyed.
 */
LAZYSPARSE_C_API lazysparse_status lazysparse_explain(lazysparse_formula* formula,
                                                      const char** text);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
