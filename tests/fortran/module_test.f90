program module_test
  use, intrinsic :: iso_c_binding
  use lazysparse
  implicit none
  ! The pattern of [1 0; 0 2; 3 4].
  integer, parameter :: offsets(4) = [1, 2, 3, 5], columns(4) = [1, 2, 1, 2]
  type(lazysparse_context) :: context
  type(lazysparse_formula) :: formula
  type(lazysparse_error) :: error
  integer :: checks = 0, failures = 0, found_offsets(4), found_columns(4)

  if (command_argument_count() > 0) then
    call context%create('abacus')
    print *, 'went on'
  end if

  call context%compile('1', formula, error)
  call check_error(lazysparse_input_error, '`context` is null')
  call context%create()
  call real_single()
  call real_double()
  call complex_single()
  call complex_double()
  call new_values()
  call compressed_columns()
  call result_through_a_pointer()
  call sections()
  call index_components()
  call addresses()
  call mistakes()
  call formula%destroy()
  call context%destroy()
  call formula%run('x', error)
  call check_error(lazysparse_input_error, '`formula` is null')
  print '(i0, a, i0, a)', failures, ' of ', checks, ' checks failed'
  if (failures > 0) error stop

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    checks = checks + 1
    if (holds) return
    failures = failures + 1
    print '(2a)', 'failed: ', what
  end subroutine

  subroutine check_error(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call check(error%status == status, words)
    if (error%status /= lazysparse_ok) call check(index(error%message, words) > 0, error%message)
  end subroutine

  subroutine run(text, target)
    character(*), intent(in) :: text, target
    call context%compile(text, formula)
    call formula%run(target)
  end subroutine

  subroutine real_single()
    real(c_float), parameter :: w = 2.0_c_float
    real(c_float) :: total, entries(4)
    real(c_float), target :: a(4), x(2), d(2, 2)
    include 'every_type.inc'
  end subroutine

  subroutine real_double()
    real(c_double), parameter :: w = 2.0_c_double
    real(c_double) :: total, entries(4)
    real(c_double), target :: a(4), x(2), d(2, 2)
    include 'every_type.inc'
  end subroutine

  subroutine complex_single()
    complex(c_float), parameter :: w = (0.0_c_float, 2.0_c_float)
    complex(c_float) :: total, entries(4)
    complex(c_float), target :: a(4), x(2), d(2, 2)
    include 'every_type.inc'
  end subroutine

  subroutine complex_double()
    complex(c_double), parameter :: w = (0.0_c_double, 2.0_c_double)
    complex(c_double) :: total, entries(4)
    complex(c_double), target :: a(4), x(2), d(2, 2)
    include 'every_type.inc'
  end subroutine

  subroutine new_values()
    real(c_double), allocatable, target :: a(:), b(:), x(:)
    character(:), allocatable :: plan
    character(8), parameter :: padded_name = 'b'
    integer :: k
    allocate (a(4), b(0:1), x(-5:-4))
    a(:) = [1, 2, 3, 4]
    call context%bind_sparse('A', 3, 2, offsets, columns, a)
    call context%bind_vector(padded_name, b)
    call context%bind_vector('x', x)
    call context%compile('solve(transpose(A)*A, b)', formula)
    do k = 1, 3
      a(1) = k
      b(:) = [k * k + 9 + 12 * k, 12 + 20 * k]
      call context%changed('A')
      call formula%run('x')
      call check(all(abs(x - [1, k]) < 1e-8_c_double), 'a solve with new values')
    end do
    call formula%explain(plan)
    call check(index(plan, 'solve(transpose(A) * A, b)') > 0, plan)
  end subroutine

  subroutine compressed_columns()
    real(c_double), target :: a(6)
    real(c_double) :: found(9)
    integer(c_int64_t) :: wide_offsets(4), indices(2, 9), rows, cols, entries
    a = [1, 3, 2, 4, -9, -9]  ! with room to spare, as assembly leaves it
    call context%bind_sparse('A', 3_c_int64_t, 2_c_int64_t, int([1, 3, 5], c_int64_t), &
                             int([1, 3, 2, 3, 0], c_int64_t), a, csc=.true.)
    call context%compile('transpose(A)', formula)
    call formula%result_size(rows, cols, entries)
    call check(rows == 2 .and. cols == 3 .and. entries == 4, 'the size of a result')
    indices = 0
    call formula%run_sparse(wide_offsets, indices(1, :), found, csc=.true.)
    call check(all(wide_offsets == offsets) .and. all(indices(1, :4) == columns), 'a CSC pattern')
    call check(all(indices(2, :) == 0) .and. all(indices(1, 5:) == 0), 'indices beside a result')
    call check(all(found(:4) == [1, 2, 3, 4]), 'CSC values')
    call formula%run_sparse(wide_offsets, indices(1, :3), found, error=error)
    call check_error(lazysparse_shape_error, 'room for 3')
  end subroutine

  subroutine result_through_a_pointer()
    real(c_double), target :: a(4), strided(8)
    real(c_double), pointer :: same(:)
    real(c_double) :: total
    type(lazysparse_formula) :: squares
    a = [1, 2, 3, 4]
    same => a
    call context%bind_sparse('A', 3, 2, offsets, columns, a)
    call context%compile('sum(A * transpose(A))', squares)
    call squares%run_scalar(total)
    call check(total == 52, 'a product of the first values')
    call context%compile('2 * A', formula)
    call formula%run_sparse(found_offsets, found_columns, same)
    call squares%run_scalar(total)
    call check(total == 208, 'a product of values that a run wrote through a pointer')
    call formula%run_sparse(found_offsets, found_columns, strided(::2), error=error)
    call check_error(lazysparse_input_error, 'not contiguous')
    call squares%destroy()
  end subroutine

  subroutine sections()
    type :: particle
      real(c_double) :: position, mass
    end type
    type :: node
      complex(c_double) :: field
      real(c_double) :: weight
    end type
    type(particle), target :: particles(3)
    type(node), target :: nodes(1, 3)
    real(c_double), target :: grid(4, 5)
    real(c_double) :: expected(4, 5), total
    integer :: k
    grid = reshape([(k, k = 1, 20)], shape(grid))
    expected = grid
    call context%bind_dense('D', grid(2:3, 1:5:2))
    call context%bind_vector('x', grid(:, 2))
    call run('-D', 'D')
    call run('2 * x', 'x')
    expected(2:3, 1:5:2) = -expected(2:3, 1:5:2)
    expected(:, 2) = 2 * expected(:, 2)
    call check(all(grid == expected), 'sections are written in place')

    call context%bind_vector('x', grid(1:0, 1))
    call context%compile('sum(x)', formula)
    call formula%run_scalar(total)
    call check(total == 0, 'an empty section')

    call context%bind_vector('x', grid(1, :), error)
    call check_error(lazysparse_input_error, 'not contiguous')
    call context%bind_vector('x', grid(4:1:-1, 1), error)
    call check_error(lazysparse_input_error, 'not contiguous')
    call context%bind_vector('x', particles%mass, error)
    call check_error(lazysparse_input_error, 'not contiguous')
    call context%bind_dense('D', grid(1:4:2, :), error)
    call check_error(lazysparse_input_error, 'not contiguous')
    call context%bind_dense('D', nodes%field, error)
    call check_error(lazysparse_input_error, 'not a whole number of values apart')
    call context%bind_dense('D', grid(:, 5:1:-1), error)
    call check_error(lazysparse_input_error, '`leading_dimension` is -4')
  end subroutine

  subroutine index_components()
    type :: edge
      integer :: row, column
    end type
    type(edge) :: edges(4)
    real(c_double), target :: a(4), y(3), picked(4)
    edges%row = [1, 2, 3, 3]
    edges%column = columns
    a = [1, 2, 3, 4]
    call context%bind_sparse('A', 3, 2, offsets, edges%column, a)
    call context%bind_vector('y', y)
    call run('A * {1, 10}', 'y')
    call check(all(y == [1, 20, 43]), 'columns that are a component')

    call context%bind_indices('rows', edges%row)
    call context%bind_indices('first', [1_c_int64_t])
    call context%bind_vector('picked', picked)
    call context%compile('y + sum(gather(y, first))', formula)
    call formula%run_and_keep('kept')
    y = 0
    call run('gather(kept, rows)', 'picked')
    call check(all(picked == [2, 21, 44, 44]), 'indices, and a kept result')

    edges%column = 0
    call context%compile('A', formula)
    call formula%run_sparse(found_offsets, edges%column, picked)
    call check(all(edges%column == columns) .and. all(edges%row == [1, 2, 3, 3]), &
               'a pattern written to a component')
  end subroutine

  subroutine addresses()
    integer(c_int64_t), parameter :: two = 2, three = 3, four = 4
    integer(c_int32_t), target :: from_zero(4, 2)
    real(c_double), target :: a(4), by_rows(4), y(3)
    from_zero = reshape([offsets, columns] - 1, [4, 2])
    a = [1, 2, 3, 4]
    by_rows = [1, 9, 2, 9]
    call context%bind_sparse('A', lazysparse_double, three, two, four, c_loc(from_zero(1, 1)), &
                             c_loc(from_zero(1, 2)), c_loc(a), 0)
    call context%bind_dense('D', lazysparse_double, two, two, c_loc(by_rows), two, &
                            lazysparse_by_rows)
    call context%bind_vector('y', lazysparse_double, three, c_loc(y), lazysparse_writable)
    call run('A * col(D, 0)', 'y')
    call check(all(y == [1, 4, 11]), 'arrays by their address')
    call context%bind_vector('y', lazysparse_double, three, c_loc(y), lazysparse_on_device, error)
    call check(error%status /= lazysparse_ok, 'a host address is not on the device')
  end subroutine

  subroutine mistakes()
    real(c_double), target :: a(4), x(2)
    real(c_double) :: number
    type(lazysparse_context) :: other
    a = 1
    x = 1
    call context%bind_sparse('A', 4, 2, offsets, columns, a, error=error)
    call check_error(lazysparse_input_error, 'one more offset than rows')
    call context%bind_sparse('A', 2, 3, offsets, columns, a, error=error)  ! csc is forgotten
    call check_error(lazysparse_input_error, 'one more offset than rows')
    call context%bind_sparse('A', 3, 2, offsets, columns, a(:3), error=error)
    call check_error(lazysparse_input_error, 'the last offset of A')
    call context%bind_sparse('A', 3, 2, offsets, columns - 1, a, error=error)
    call check_error(lazysparse_input_error, 'column')
    call context%bind_vector('x', x, error)
    call check(error%status == lazysparse_ok, 'success clears an error')
    call context%compile('x + {1, 2, 3}', formula, error)
    call check_error(lazysparse_shape_error, '^')
    call context%compile('solve(zeros(2, 2), x)', formula)
    call formula%run('x', error)
    call check_error(lazysparse_solve_error, 'lazysparse_run')
    call context%compile('1i * sum(x)', formula)
    call formula%run_scalar(number, error)
    call check_error(lazysparse_input_error, 'complex')
    call other%create('cuda:9999', error)
    call check_error(lazysparse_device_error, 'GPU')
    call other%create_on_stream('cpu', 0_c_intptr_t, error)
    call check_error(lazysparse_input_error, 'a stream needs cuda')
  end subroutine

end program
