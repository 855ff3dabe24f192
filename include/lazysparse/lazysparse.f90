! The Fortran 2008 interface, on top of lazysparse.h. Compile this file with your program.
!
! Bound arrays are used after the call. They are taken as INTENT(IN) pointers, so the compiler asks
! for TARGET and makes no temporary copy. The endings _s, _d, _c and _z are those of the BLAS.
! No public argument is CLASS(*), to which gfortran passes a section such as edges%column wrongly.
module lazysparse
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private

  integer, parameter, public :: lazysparse_ok = 0, lazysparse_input_error = 1, &
    lazysparse_shape_error = 2, lazysparse_solve_error = 3, lazysparse_device_error = 4, &
    lazysparse_out_of_memory = 5, lazysparse_other_error = 6

  ! Types and flags for arrays that are given as c_ptr. Flags are joined with ior.
  integer, parameter, public :: lazysparse_float = 1, lazysparse_double = 2, &
    lazysparse_complex_float = 3, lazysparse_complex_double = 4
  integer, parameter, public :: lazysparse_writable = 1, lazysparse_on_device = 2, &
    lazysparse_by_rows = 4, lazysparse_csc = 8, lazysparse_one_based = 16, lazysparse_index_64 = 32

  ! The optional last argument of a call. Without it, a failure is printed and stops the program.
  type, public :: lazysparse_error
    integer :: status = lazysparse_ok
    character(:), allocatable :: message
  end type

  ! A device, and the names bound on it. Copies share one handle: destroy only one of them.
  type, public :: lazysparse_context
    private
    type(c_ptr) :: handle = c_null_ptr
  contains
    private
    procedure, public :: create, create_on_stream, changed, compile
    procedure, public :: destroy => destroy_context
    procedure :: bind_vector_at, bind_vector_s, bind_vector_d, bind_vector_c, bind_vector_z
    procedure :: bind_dense_at, bind_dense_s, bind_dense_d, bind_dense_c, bind_dense_z
    procedure :: bind_sparse_at, bind_sparse_s32, bind_sparse_d32, bind_sparse_c32, bind_sparse_z32
    procedure :: bind_sparse_s64, bind_sparse_d64, bind_sparse_c64, bind_sparse_z64
    procedure :: bind_indices_32, bind_indices_64
    procedure :: set_i32, set_i64, set_s, set_d, set_c, set_z
    generic, public :: bind_vector => &
      bind_vector_at, bind_vector_s, bind_vector_d, bind_vector_c, bind_vector_z
    generic, public :: bind_dense => &
      bind_dense_at, bind_dense_s, bind_dense_d, bind_dense_c, bind_dense_z
    generic, public :: bind_sparse => &
      bind_sparse_at, bind_sparse_s32, bind_sparse_d32, bind_sparse_c32, bind_sparse_z32, &
      bind_sparse_s64, bind_sparse_d64, bind_sparse_c64, bind_sparse_z64
    generic, public :: bind_indices => bind_indices_32, bind_indices_64
    generic, public :: set => set_i32, set_i64, set_s, set_d, set_c, set_z
  end type

  type, public :: lazysparse_formula
    private
    type(c_ptr) :: handle = c_null_ptr
  contains
    private
    procedure, public :: run, run_and_keep, result_size, explain
    procedure, public :: destroy => destroy_formula
    procedure :: run_scalar_s, run_scalar_d, run_scalar_c, run_scalar_z
    procedure :: run_sparse_s32, run_sparse_d32, run_sparse_c32, run_sparse_z32
    procedure :: run_sparse_s64, run_sparse_d64, run_sparse_c64, run_sparse_z64
    generic, public :: run_scalar => run_scalar_s, run_scalar_d, run_scalar_c, run_scalar_z
    generic, public :: run_sparse => &
      run_sparse_s32, run_sparse_d32, run_sparse_c32, run_sparse_z32, &
      run_sparse_s64, run_sparse_d64, run_sparse_c64, run_sparse_z64
  end type

  integer, parameter :: i64 = c_int64_t
  integer, parameter :: bytes_of(lazysparse_float:lazysparse_complex_double) = [4, 8, 8, 16]

  ! Where an array lies. The addresses are null if it is empty.
  type :: layout
    integer :: type
    integer(i64) :: rows, cols
    type(c_ptr) :: first = c_null_ptr, end_of_first_column = c_null_ptr, last = c_null_ptr
  end type

  interface layout_of
    module procedure vector_layout_s, vector_layout_d, vector_layout_c, vector_layout_z
    module procedure dense_layout_s, dense_layout_d, dense_layout_c, dense_layout_z
  end interface

  interface
    type(c_ptr) function c_last_error() bind(c, name='lazysparse_last_error')
      import
    end function
    integer(c_int) function c_create_context(device, context) &
        bind(c, name='lazysparse_create_context')
      import
      character(kind=c_char), intent(in) :: device(*)
      type(c_ptr), intent(out) :: context
    end function
    integer(c_int) function c_create_context_on_stream(device, stream, context) &
        bind(c, name='lazysparse_create_context_on_stream')
      import
      character(kind=c_char), intent(in) :: device(*)
      type(c_ptr), value :: stream
      type(c_ptr), intent(out) :: context
    end function
    subroutine c_destroy_context(context) bind(c, name='lazysparse_destroy_context')
      import
      type(c_ptr), value :: context
    end subroutine
    integer(c_int) function c_bind_vector(context, name, type, size, values, flags) &
        bind(c, name='lazysparse_bind_vector')
      import
      type(c_ptr), value :: context, values
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type, flags
      integer(c_int64_t), value :: size
    end function
    integer(c_int) function c_bind_dense(context, name, type, rows, cols, values, leading, flags) &
        bind(c, name='lazysparse_bind_dense')
      import
      type(c_ptr), value :: context, values
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type, flags
      integer(c_int64_t), value :: rows, cols, leading
    end function
    integer(c_int) function c_bind_sparse(context, name, type, rows, cols, nnz, offsets, &
        indices, values, flags) bind(c, name='lazysparse_bind_sparse')
      import
      type(c_ptr), value :: context, offsets, indices, values
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type, flags
      integer(c_int64_t), value :: rows, cols, nnz
    end function
    integer(c_int) function c_bind_indices(context, name, size, indices, flags) &
        bind(c, name='lazysparse_bind_indices')
      import
      type(c_ptr), value :: context, indices
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: size
      integer(c_int), value :: flags
    end function
    integer(c_int) function c_changed(context, name) bind(c, name='lazysparse_changed')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: name(*)
    end function
    integer(c_int) function c_set_integer(context, name, value) &
        bind(c, name='lazysparse_set_integer')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: value
    end function
    integer(c_int) function c_set_real(context, name, value) bind(c, name='lazysparse_set_real')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
    end function
    integer(c_int) function c_set_complex(context, name, re, im) &
        bind(c, name='lazysparse_set_complex')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: re, im
    end function
    integer(c_int) function c_compile(context, text, formula) bind(c, name='lazysparse_compile')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: text(*)
      type(c_ptr), intent(out) :: formula
    end function
    subroutine c_destroy_formula(formula) bind(c, name='lazysparse_destroy_formula')
      import
      type(c_ptr), value :: formula
    end subroutine
    integer(c_int) function c_run(formula, target) bind(c, name='lazysparse_run')
      import
      type(c_ptr), value :: formula
      character(kind=c_char), intent(in) :: target(*)
    end function
    integer(c_int) function c_run_and_keep(formula, name) bind(c, name='lazysparse_run_and_keep')
      import
      type(c_ptr), value :: formula
      character(kind=c_char), intent(in) :: name(*)
    end function
    integer(c_int) function c_run_scalar(formula, re, im) bind(c, name='lazysparse_run_scalar')
      import
      type(c_ptr), value :: formula, re, im
    end function
    integer(c_int) function c_run_sparse(formula, type, rows, cols, capacity, offsets, &
        indices, values, flags) bind(c, name='lazysparse_run_sparse')
      import
      type(c_ptr), value :: formula, offsets, indices, values
      integer(c_int), value :: type, flags
      integer(c_int64_t), value :: rows, cols, capacity
    end function
    integer(c_int) function c_result_size(formula, rows, cols, entries) &
        bind(c, name='lazysparse_result_size')
      import
      type(c_ptr), value :: formula, rows, cols, entries
    end function
    integer(c_int) function c_explain(formula, text) bind(c, name='lazysparse_explain')
      import
      type(c_ptr), value :: formula
      type(c_ptr), intent(out) :: text
    end function
    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! Contexts.

  ! `device` is 'cpu', 'cuda' or 'cuda:N'. Without it: what the environment variable
  ! LAZYSPARSE_DEVICE names, or else the GPU if one works, or else the CPU.
  subroutine create(self, device, error)
    class(lazysparse_context), intent(inout) :: self
    character(*), intent(in), optional :: device
    type(lazysparse_error), intent(out), optional :: error
    call self%destroy()
    if (present(device)) then
      call check(c_create_context(to_c(device), self%handle), error)
    else
      call check(c_create_context(to_c(''), self%handle), error)
    end if
  end subroutine

  ! `device` is 'cuda' or 'cuda:N', and `stream` is as CUDA Fortran and OpenACC give it.
  subroutine create_on_stream(self, device, stream, error)
    class(lazysparse_context), intent(inout) :: self
    character(*), intent(in) :: device
    integer(c_intptr_t), intent(in) :: stream
    type(lazysparse_error), intent(out), optional :: error
    call self%destroy()
    call check(c_create_context_on_stream(to_c(device), transfer(stream, c_null_ptr), &
      self%handle), error)
  end subroutine

  subroutine destroy_context(self)
    class(lazysparse_context), intent(inout) :: self
    call c_destroy_context(self%handle)
    self%handle = c_null_ptr
  end subroutine

  ! Says that you have written new values to a bound array. A sparse matrix needs this.
  subroutine changed(self, name, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    type(lazysparse_error), intent(out), optional :: error
    call check(c_changed(self%handle, to_c(name)), error)
  end subroutine

  subroutine compile(self, text, formula, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: text
    type(lazysparse_formula), intent(inout) :: formula
    type(lazysparse_error), intent(out), optional :: error
    call formula%destroy()
    call check(c_compile(self%handle, to_c(text), formula%handle), error)
  end subroutine

  ! Arrays by their address, on the host or the device. The arguments are those of lazysparse.h.

  subroutine bind_vector_at(self, name, type, size, values, flags, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: type, flags
    integer(i64), intent(in) :: size
    type(c_ptr), intent(in) :: values
    type(lazysparse_error), intent(out), optional :: error
    call check(c_bind_vector(self%handle, to_c(name), int(type, c_int), size, values, &
                             int(flags, c_int)), error)
  end subroutine

  subroutine bind_dense_at(self, name, type, rows, cols, values, leading_dimension, flags, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: type, flags
    integer(i64), intent(in) :: rows, cols, leading_dimension
    type(c_ptr), intent(in) :: values
    type(lazysparse_error), intent(out), optional :: error
    call check(c_bind_dense(self%handle, to_c(name), int(type, c_int), rows, cols, values, &
                            leading_dimension, int(flags, c_int)), error)
  end subroutine

  subroutine bind_sparse_at(self, name, type, rows, cols, nnz, offsets, indices, values, flags, &
                            error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: type, flags
    integer(i64), intent(in) :: rows, cols, nnz
    type(c_ptr), intent(in) :: offsets, indices, values
    type(lazysparse_error), intent(out), optional :: error
    call check(c_bind_sparse(self%handle, to_c(name), int(type, c_int), rows, cols, nnz, offsets, &
                             indices, values, int(flags, c_int)), error)
  end subroutine

  ! Fortran arrays. All are writable. Offsets and indices count from 1.

  subroutine bind_vector_in(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    type(layout), intent(in) :: values
    type(lazysparse_error), intent(out), optional :: error
    if (.not. has_whole_columns(values, name, error)) return
    call self%bind_vector(name, values%type, values%rows, values%first, lazysparse_writable, error)
  end subroutine

  subroutine bind_dense_in(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    type(layout), intent(in) :: values
    type(lazysparse_error), intent(out), optional :: error
    integer(i64) :: item, stride
    if (.not. has_whole_columns(values, name, error)) return
    item = bytes_of(values%type)
    stride = values%rows * item
    if (values%rows > 0 .and. values%cols > 1) stride = &
      bytes_between(values%end_of_first_column, values%last) / (values%cols - 1)
    if (mod(stride, item) /= 0) then
      call fail(lazysparse_input_error, 'the columns of ' // trim(name) // &
                ' are not a whole number of values apart.', error)
      return
    end if
    call self%bind_dense(name, values%type, values%rows, values%cols, values%first, &
                         stride / item, lazysparse_writable, error)
  end subroutine

  subroutine bind_sparse_in(self, name, rows, cols, offsets, indices, values, csc, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(in) :: rows, cols
    class(*), intent(in) :: offsets(:), indices(:)
    type(layout), intent(in) :: values
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    integer(i64), allocatable, target :: wide_offsets(:), wide_indices(:)
    integer(i64) :: lines, nnz
    if (.not. has_whole_columns(values, name, error)) return
    lines = merge(cols, rows, is_set(csc))
    ! Spare offsets would hide compressed columns, or coordinates, that were given by mistake.
    if (.not. has_offsets(size(offsets, kind=i64), lines, error)) return
    call widen(offsets, lines + 1, wide_offsets)
    nnz = wide_offsets(lines + 1) - 1
    if (nnz < 0 .or. nnz > min(size(indices, kind=i64), values%rows)) then
      call fail(lazysparse_input_error, 'the last offset of ' // trim(name) // &
                ' must be 1 more than its number of entries, which indices and values hold.', error)
      return
    end if
    call widen(indices, nnz, wide_indices)
    call self%bind_sparse(name, values%type, rows, cols, nnz, &
                          address_of(wide_offsets), address_of(wide_indices), values%first, &
                          ior(lazysparse_writable, pattern_flags(csc)), error)
  end subroutine

  subroutine bind_vector_s(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    real(c_float), pointer, intent(in) :: values(:)
    type(lazysparse_error), intent(out), optional :: error
    call bind_vector_in(self, name, layout_of(values), error)
  end subroutine

  subroutine bind_vector_d(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), pointer, intent(in) :: values(:)
    type(lazysparse_error), intent(out), optional :: error
    call bind_vector_in(self, name, layout_of(values), error)
  end subroutine

  subroutine bind_vector_c(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    complex(c_float), pointer, intent(in) :: values(:)
    type(lazysparse_error), intent(out), optional :: error
    call bind_vector_in(self, name, layout_of(values), error)
  end subroutine

  subroutine bind_vector_z(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    complex(c_double), pointer, intent(in) :: values(:)
    type(lazysparse_error), intent(out), optional :: error
    call bind_vector_in(self, name, layout_of(values), error)
  end subroutine

  subroutine bind_dense_s(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    real(c_float), pointer, intent(in) :: values(:, :)
    type(lazysparse_error), intent(out), optional :: error
    call bind_dense_in(self, name, layout_of(values), error)
  end subroutine

  subroutine bind_dense_d(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), pointer, intent(in) :: values(:, :)
    type(lazysparse_error), intent(out), optional :: error
    call bind_dense_in(self, name, layout_of(values), error)
  end subroutine

  subroutine bind_dense_c(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    complex(c_float), pointer, intent(in) :: values(:, :)
    type(lazysparse_error), intent(out), optional :: error
    call bind_dense_in(self, name, layout_of(values), error)
  end subroutine

  subroutine bind_dense_z(self, name, values, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    complex(c_double), pointer, intent(in) :: values(:, :)
    type(lazysparse_error), intent(out), optional :: error
    call bind_dense_in(self, name, layout_of(values), error)
  end subroutine

  subroutine bind_sparse_s32(self, name, rows, cols, offsets, indices, values, csc, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: rows, cols
    integer(c_int32_t), intent(in) :: offsets(:), indices(:)
    real(c_float), pointer, intent(in) :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call bind_sparse_in(self, name, int(rows, i64), int(cols, i64), offsets, indices, &
                        layout_of(values), csc, error)
  end subroutine

  subroutine bind_sparse_s64(self, name, rows, cols, offsets, indices, values, csc, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(in) :: rows, cols
    integer(i64), intent(in) :: offsets(:), indices(:)
    real(c_float), pointer, intent(in) :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call bind_sparse_in(self, name, rows, cols, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine bind_sparse_d32(self, name, rows, cols, offsets, indices, values, csc, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: rows, cols
    integer(c_int32_t), intent(in) :: offsets(:), indices(:)
    real(c_double), pointer, intent(in) :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call bind_sparse_in(self, name, int(rows, i64), int(cols, i64), offsets, indices, &
                        layout_of(values), csc, error)
  end subroutine

  subroutine bind_sparse_d64(self, name, rows, cols, offsets, indices, values, csc, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(in) :: rows, cols
    integer(i64), intent(in) :: offsets(:), indices(:)
    real(c_double), pointer, intent(in) :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call bind_sparse_in(self, name, rows, cols, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine bind_sparse_c32(self, name, rows, cols, offsets, indices, values, csc, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: rows, cols
    integer(c_int32_t), intent(in) :: offsets(:), indices(:)
    complex(c_float), pointer, intent(in) :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call bind_sparse_in(self, name, int(rows, i64), int(cols, i64), offsets, indices, &
                        layout_of(values), csc, error)
  end subroutine

  subroutine bind_sparse_c64(self, name, rows, cols, offsets, indices, values, csc, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(in) :: rows, cols
    integer(i64), intent(in) :: offsets(:), indices(:)
    complex(c_float), pointer, intent(in) :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call bind_sparse_in(self, name, rows, cols, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine bind_sparse_z32(self, name, rows, cols, offsets, indices, values, csc, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: rows, cols
    integer(c_int32_t), intent(in) :: offsets(:), indices(:)
    complex(c_double), pointer, intent(in) :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call bind_sparse_in(self, name, int(rows, i64), int(cols, i64), offsets, indices, &
                        layout_of(values), csc, error)
  end subroutine

  subroutine bind_sparse_z64(self, name, rows, cols, offsets, indices, values, csc, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(in) :: rows, cols
    integer(i64), intent(in) :: offsets(:), indices(:)
    complex(c_double), pointer, intent(in) :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call bind_sparse_in(self, name, rows, cols, offsets, indices, layout_of(values), csc, error)
  end subroutine

  ! Indices and numbers, which are copied.

  subroutine bind_indices_in(self, name, indices, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    class(*), intent(in) :: indices(:)
    type(lazysparse_error), intent(out), optional :: error
    integer(i64), allocatable, target :: wide(:)
    call widen(indices, size(indices, kind=i64), wide)
    call check(c_bind_indices(self%handle, to_c(name), size(wide, kind=i64), address_of(wide), &
                              int(pattern_flags(), c_int)), error)
  end subroutine

  subroutine bind_indices_32(self, name, indices, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: indices(:)
    type(lazysparse_error), intent(out), optional :: error
    call bind_indices_in(self, name, indices, error)
  end subroutine

  subroutine bind_indices_64(self, name, indices, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(in) :: indices(:)
    type(lazysparse_error), intent(out), optional :: error
    call bind_indices_in(self, name, indices, error)
  end subroutine

  subroutine set_i32(self, name, value, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: value
    type(lazysparse_error), intent(out), optional :: error
    call self%set(name, int(value, i64), error)
  end subroutine

  subroutine set_i64(self, name, value, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(in) :: value
    type(lazysparse_error), intent(out), optional :: error
    call check(c_set_integer(self%handle, to_c(name), value), error)
  end subroutine

  subroutine set_s(self, name, value, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    real(c_float), intent(in) :: value
    type(lazysparse_error), intent(out), optional :: error
    call self%set(name, real(value, c_double), error)
  end subroutine

  subroutine set_d(self, name, value, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    type(lazysparse_error), intent(out), optional :: error
    call check(c_set_real(self%handle, to_c(name), value), error)
  end subroutine

  subroutine set_c(self, name, value, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    complex(c_float), intent(in) :: value
    type(lazysparse_error), intent(out), optional :: error
    call self%set(name, cmplx(value, kind=c_double), error)
  end subroutine

  subroutine set_z(self, name, value, error)
    class(lazysparse_context), intent(in) :: self
    character(*), intent(in) :: name
    complex(c_double), intent(in) :: value
    type(lazysparse_error), intent(out), optional :: error
    call check(c_set_complex(self%handle, to_c(name), real(value), aimag(value)), error)
  end subroutine

  ! Formulas.

  subroutine destroy_formula(self)
    class(lazysparse_formula), intent(inout) :: self
    call c_destroy_formula(self%handle)
    self%handle = c_null_ptr
  end subroutine

  ! Writes the result to the array that is bound to the name `target`.
  subroutine run(self, target, error)
    class(lazysparse_formula), intent(in) :: self
    character(*), intent(in) :: target
    type(lazysparse_error), intent(out), optional :: error
    call check(c_run(self%handle, to_c(target)), error)
  end subroutine

  ! Keeps the result in the context's memory, under that name.
  subroutine run_and_keep(self, name, error)
    class(lazysparse_formula), intent(in) :: self
    character(*), intent(in) :: name
    type(lazysparse_error), intent(out), optional :: error
    call check(c_run_and_keep(self%handle, to_c(name)), error)
  end subroutine

  subroutine result_size(self, rows, cols, entries, error)
    class(lazysparse_formula), intent(in) :: self
    integer(i64), intent(out), optional, target :: rows, cols, entries
    type(lazysparse_error), intent(out), optional :: error
    type(c_ptr) :: places(3)
    places = c_null_ptr
    if (present(rows)) places(1) = c_loc(rows)
    if (present(cols)) places(2) = c_loc(cols)
    if (present(entries)) places(3) = c_loc(entries)
    call check(c_result_size(self%handle, places(1), places(2), places(3)), error)
  end subroutine

  subroutine explain(self, text, error)
    class(lazysparse_formula), intent(in) :: self
    character(:), allocatable, intent(out) :: text
    type(lazysparse_error), intent(out), optional :: error
    type(c_ptr) :: plan
    integer(c_int) :: status
    status = c_explain(self%handle, plan)
    text = ''
    if (status == lazysparse_ok) call copy_from_c(plan, text)
    call check(status, error)
  end subroutine

  subroutine run_scalar_s(self, value, error)
    class(lazysparse_formula), intent(in) :: self
    real(c_float), intent(out) :: value
    type(lazysparse_error), intent(out), optional :: error
    real(c_double), target :: re
    re = 0
    call check(c_run_scalar(self%handle, c_loc(re), c_null_ptr), error)
    value = real(re, c_float)
  end subroutine

  subroutine run_scalar_d(self, value, error)
    class(lazysparse_formula), intent(in) :: self
    real(c_double), intent(out) :: value
    type(lazysparse_error), intent(out), optional :: error
    real(c_double), target :: re
    re = 0
    call check(c_run_scalar(self%handle, c_loc(re), c_null_ptr), error)
    value = re
  end subroutine

  subroutine run_scalar_c(self, value, error)
    class(lazysparse_formula), intent(in) :: self
    complex(c_float), intent(out) :: value
    type(lazysparse_error), intent(out), optional :: error
    real(c_double), target :: re, im
    re = 0
    im = 0
    call check(c_run_scalar(self%handle, c_loc(re), c_loc(im)), error)
    value = cmplx(re, im, c_float)
  end subroutine

  subroutine run_scalar_z(self, value, error)
    class(lazysparse_formula), intent(in) :: self
    complex(c_double), intent(out) :: value
    type(lazysparse_error), intent(out), optional :: error
    real(c_double), target :: re, im
    re = 0
    im = 0
    call check(c_run_scalar(self%handle, c_loc(re), c_loc(im)), error)
    value = cmplx(re, im, c_double)
  end subroutine

  subroutine run_sparse_in(self, offsets, indices, values, csc, error)
    class(lazysparse_formula), intent(in) :: self
    class(*), intent(inout) :: offsets(:), indices(:)
    type(layout), intent(in) :: values
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    integer(i64), allocatable, target :: wide_offsets(:), wide_indices(:)
    integer(i64), target :: rows, cols
    integer(i64) :: lines, capacity
    integer(c_int) :: status
    ! With CONTIGUOUS, a compiler may pass a copy, and a bound matrix would miss its new values.
    if (.not. has_whole_columns(values, 'the result', error)) return
    status = c_result_size(self%handle, c_loc(rows), c_loc(cols), c_null_ptr)
    call check(status, error)
    if (status /= lazysparse_ok) return
    lines = merge(cols, rows, is_set(csc))
    if (.not. has_offsets(min(size(offsets, kind=i64), lines + 1), lines, error)) return
    if (merge(rows, cols, is_set(csc)) > largest_in(indices)) then
      call fail(lazysparse_input_error, 'the result needs indices of 64 bits.', error)
      return
    end if
    capacity = min(size(indices, kind=i64), values%rows, largest_in(offsets) - 1)
    allocate (wide_offsets(lines + 1), wide_indices(capacity))
    status = c_run_sparse(self%handle, int(values%type, c_int), rows, cols, capacity, &
                          address_of(wide_offsets), address_of(wide_indices), values%first, &
                          int(pattern_flags(csc), c_int))
    call check(status, error)
    if (status /= lazysparse_ok) return
    call store(wide_offsets, offsets)
    call store(wide_indices(:wide_offsets(lines + 1) - 1), indices)
  end subroutine

  subroutine run_sparse_s32(self, offsets, indices, values, csc, error)
    class(lazysparse_formula), intent(in) :: self
    integer(c_int32_t), intent(inout) :: offsets(:), indices(:)
    real(c_float), intent(inout), target :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call run_sparse_in(self, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine run_sparse_s64(self, offsets, indices, values, csc, error)
    class(lazysparse_formula), intent(in) :: self
    integer(i64), intent(inout) :: offsets(:), indices(:)
    real(c_float), intent(inout), target :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call run_sparse_in(self, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine run_sparse_d32(self, offsets, indices, values, csc, error)
    class(lazysparse_formula), intent(in) :: self
    integer(c_int32_t), intent(inout) :: offsets(:), indices(:)
    real(c_double), intent(inout), target :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call run_sparse_in(self, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine run_sparse_d64(self, offsets, indices, values, csc, error)
    class(lazysparse_formula), intent(in) :: self
    integer(i64), intent(inout) :: offsets(:), indices(:)
    real(c_double), intent(inout), target :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call run_sparse_in(self, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine run_sparse_c32(self, offsets, indices, values, csc, error)
    class(lazysparse_formula), intent(in) :: self
    integer(c_int32_t), intent(inout) :: offsets(:), indices(:)
    complex(c_float), intent(inout), target :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call run_sparse_in(self, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine run_sparse_c64(self, offsets, indices, values, csc, error)
    class(lazysparse_formula), intent(in) :: self
    integer(i64), intent(inout) :: offsets(:), indices(:)
    complex(c_float), intent(inout), target :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call run_sparse_in(self, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine run_sparse_z32(self, offsets, indices, values, csc, error)
    class(lazysparse_formula), intent(in) :: self
    integer(c_int32_t), intent(inout) :: offsets(:), indices(:)
    complex(c_double), intent(inout), target :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call run_sparse_in(self, offsets, indices, layout_of(values), csc, error)
  end subroutine

  subroutine run_sparse_z64(self, offsets, indices, values, csc, error)
    class(lazysparse_formula), intent(in) :: self
    integer(i64), intent(inout) :: offsets(:), indices(:)
    complex(c_double), intent(inout), target :: values(:)
    logical, intent(in), optional :: csc
    type(lazysparse_error), intent(out), optional :: error
    call run_sparse_in(self, offsets, indices, layout_of(values), csc, error)
  end subroutine

  ! Layouts.

  type(layout) function vector_layout_s(x) result(found)
    real(c_float), pointer, intent(in) :: x(:)
    found = layout(lazysparse_float, size(x, kind=i64), 1)
    if (found%rows == 0) return
    found%first = c_loc(x(lbound(x, 1, i64)))
    found%end_of_first_column = c_loc(x(ubound(x, 1, i64)))
  end function

  type(layout) function vector_layout_d(x) result(found)
    real(c_double), pointer, intent(in) :: x(:)
    found = layout(lazysparse_double, size(x, kind=i64), 1)
    if (found%rows == 0) return
    found%first = c_loc(x(lbound(x, 1, i64)))
    found%end_of_first_column = c_loc(x(ubound(x, 1, i64)))
  end function

  type(layout) function vector_layout_c(x) result(found)
    complex(c_float), pointer, intent(in) :: x(:)
    found = layout(lazysparse_complex_float, size(x, kind=i64), 1)
    if (found%rows == 0) return
    found%first = c_loc(x(lbound(x, 1, i64)))
    found%end_of_first_column = c_loc(x(ubound(x, 1, i64)))
  end function

  type(layout) function vector_layout_z(x) result(found)
    complex(c_double), pointer, intent(in) :: x(:)
    found = layout(lazysparse_complex_double, size(x, kind=i64), 1)
    if (found%rows == 0) return
    found%first = c_loc(x(lbound(x, 1, i64)))
    found%end_of_first_column = c_loc(x(ubound(x, 1, i64)))
  end function

  type(layout) function dense_layout_s(x) result(found)
    real(c_float), pointer, intent(in) :: x(:, :)
    found = layout(lazysparse_float, size(x, 1, i64), size(x, 2, i64))
    if (found%rows == 0 .or. found%cols == 0) return
    found%first = c_loc(x(lbound(x, 1, i64), lbound(x, 2, i64)))
    found%end_of_first_column = c_loc(x(ubound(x, 1, i64), lbound(x, 2, i64)))
    found%last = c_loc(x(ubound(x, 1, i64), ubound(x, 2, i64)))
  end function

  type(layout) function dense_layout_d(x) result(found)
    real(c_double), pointer, intent(in) :: x(:, :)
    found = layout(lazysparse_double, size(x, 1, i64), size(x, 2, i64))
    if (found%rows == 0 .or. found%cols == 0) return
    found%first = c_loc(x(lbound(x, 1, i64), lbound(x, 2, i64)))
    found%end_of_first_column = c_loc(x(ubound(x, 1, i64), lbound(x, 2, i64)))
    found%last = c_loc(x(ubound(x, 1, i64), ubound(x, 2, i64)))
  end function

  type(layout) function dense_layout_c(x) result(found)
    complex(c_float), pointer, intent(in) :: x(:, :)
    found = layout(lazysparse_complex_float, size(x, 1, i64), size(x, 2, i64))
    if (found%rows == 0 .or. found%cols == 0) return
    found%first = c_loc(x(lbound(x, 1, i64), lbound(x, 2, i64)))
    found%end_of_first_column = c_loc(x(ubound(x, 1, i64), lbound(x, 2, i64)))
    found%last = c_loc(x(ubound(x, 1, i64), ubound(x, 2, i64)))
  end function

  type(layout) function dense_layout_z(x) result(found)
    complex(c_double), pointer, intent(in) :: x(:, :)
    found = layout(lazysparse_complex_double, size(x, 1, i64), size(x, 2, i64))
    if (found%rows == 0 .or. found%cols == 0) return
    found%first = c_loc(x(lbound(x, 1, i64), lbound(x, 2, i64)))
    found%end_of_first_column = c_loc(x(ubound(x, 1, i64), lbound(x, 2, i64)))
    found%last = c_loc(x(ubound(x, 1, i64), ubound(x, 2, i64)))
  end function

  logical function has_whole_columns(values, name, error) result(holds)
    type(layout), intent(in) :: values
    character(*), intent(in) :: name
    type(lazysparse_error), intent(out), optional :: error
    holds = .true.
    if (values%rows > 0 .and. values%cols > 0) holds = &
      bytes_between(values%first, values%end_of_first_column) &
      == (values%rows - 1) * bytes_of(values%type)
    if (.not. holds) call fail(lazysparse_input_error, 'the values of ' // trim(name) // &
                               ' are not contiguous in their first dimension.', error)
  end function

  integer(i64) function bytes_between(from, to)
    type(c_ptr), intent(in) :: from, to
    bytes_between = transfer(to, 0_c_intptr_t) - transfer(from, 0_c_intptr_t)
  end function

  ! Offsets and indices of either kind, which go to C and back in 64 bits.

  logical function has_offsets(count, lines, error) result(holds)
    integer(i64), intent(in) :: count, lines
    type(lazysparse_error), intent(out), optional :: error
    holds = lines >= 0 .and. count - 1 == lines
    if (.not. holds) call fail(lazysparse_input_error, &
      'there must be one more offset than rows, or than columns with csc.', error)
  end function

  pure integer(i64) function largest_in(indices)
    class(*), intent(in) :: indices(:)
    largest_in = huge(largest_in)
    select type (indices)
    type is (integer(c_int32_t))
      largest_in = huge(indices)
    end select
  end function

  subroutine widen(indices, count, wide)
    class(*), intent(in) :: indices(:)
    integer(i64), intent(in) :: count
    integer(i64), allocatable, intent(out) :: wide(:)
    allocate (wide(count))
    select type (indices)
    type is (integer(c_int32_t))
      wide(:) = indices(:count)
    type is (integer(i64))
      wide(:) = indices(:count)
    end select
  end subroutine

  subroutine store(wide, indices)
    integer(i64), intent(in) :: wide(:)
    class(*), intent(inout) :: indices(:)
    select type (indices)
    type is (integer(c_int32_t))
      indices(:size(wide, kind=i64)) = int(wide, c_int32_t)
    type is (integer(i64))
      indices(:size(wide, kind=i64)) = wide
    end select
  end subroutine

  type(c_ptr) function address_of(wide)
    integer(i64), allocatable, intent(inout), target :: wide(:)
    address_of = c_null_ptr
    if (size(wide, kind=i64) > 0) address_of = c_loc(wide)
  end function

  integer function pattern_flags(csc)
    logical, intent(in), optional :: csc
    pattern_flags = ior(lazysparse_one_based, lazysparse_index_64)
    if (is_set(csc)) pattern_flags = ior(pattern_flags, lazysparse_csc)
  end function

  pure logical function is_set(option)
    logical, intent(in), optional :: option
    is_set = .false.
    if (present(option)) is_set = option
  end function

  ! Text and failures.

  pure function to_c(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: to_c
    to_c = trim(text) // c_null_char
  end function

  subroutine copy_from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: characters(:)
    call c_f_pointer(address, characters, [c_strlen(address)])
    allocate (character(size(characters)) :: text)
    text = transfer(characters, text)
  end subroutine

  subroutine check(status, error)
    integer(c_int), intent(in) :: status
    type(lazysparse_error), intent(out), optional :: error
    character(:), allocatable :: message
    if (status == lazysparse_ok) return
    call copy_from_c(c_last_error(), message)
    call fail(int(status), message, error)
  end subroutine

  subroutine fail(status, message, error)
    integer, intent(in) :: status
    character(*), intent(in) :: message
    type(lazysparse_error), intent(out), optional :: error
    if (.not. present(error)) then
      write (error_unit, '(a)') message
      flush (error_unit)
      error stop 'a call to lazysparse has failed'
    end if
    error%status = status
    error%message = message
  end subroutine

end module
