# shellcheck shell=bash
# Installs what the scripts need. Sourced from the root of the repository.

# Debian package names. PACKAGE:PROGRAM is satisfied by that program, wherever it came from.
# shellcheck disable=SC2034  # the lists are for the scripts that source this file
{
  library_packages=(g++:c++ cmake:cmake ninja-build:ninja ccache:ccache
    libboost-dev libeigen3-dev libfmt-dev nlohmann-json3-dev zlib1g-dev)
  optional_packages=(libsuitesparse-dev libopenblas-dev)
  test_packages=(libcli11-dev doctest-dev libbenchmark-dev libvalijson-dev gfortran:gfortran)
  # The tests of the pictures of plans are skipped without these.
  viewer_packages=(chromium:chromium graphviz:dot fonts-dejavu-core)
  # Older versions also match inside system headers, and so take several times as long.
  clang_tidy=clang-tidy-22
}

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has_program() { command -v "$1" >/dev/null; }

has_apt() { has_program apt-get && has_program dpkg-query; }

is_installed() {
  if [[ $1 == *:* ]]; then
    has_program "${1#*:}"
  else
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
  fi
}

require_packages() {
  local entry missing=() as_root=()
  for entry in "$@"; do
    is_installed "$entry" || missing+=("${entry%:*}")
  done
  ((${#missing[@]} > 0)) || return 0

  if ! has_apt; then
    say "This is not Debian or Ubuntu, so nothing is installed for you."
    say "The build needs your system's equivalents of: ${missing[*]}"
    return
  fi
  if ((EUID != 0)); then
    has_program sudo || fail "run this as root first: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  # One unreachable source must not stop an install that the others can serve.
  "${as_root[@]}" apt-get update -qq || say "Some package lists are out of date."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# install_wheels FOLDER REQUIREMENT...: for tools that the distribution lacks. It writes only there.
install_wheels() {
  local folder=$1
  shift
  python3 -m pip --version >/dev/null 2>&1 || require_packages python3-pip:pip3
  say "Installing with pip into $folder: $*"
  python3 -m pip install --quiet --upgrade --only-binary=:all: --target "$folder" "$@"
}

# is_at_least VERSION MINIMUM
is_at_least() { printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

# Ubuntu 22.04 ships an older CMake than the build needs.
require_recent_cmake() {
  local minimum=3.25 folder=$PWD/build/tools/cmake
  has_program cmake && is_at_least "$(cmake --version | awk 'NR == 1 { print $3 }')" $minimum &&
    return
  has_apt || fail "the build needs CMake $minimum or newer"
  [[ -x $folder/cmake/data/bin/cmake ]] || install_wheels "$folder" "cmake>=$minimum"
  export PATH=$folder/cmake/data/bin:$PATH
}

# Debian 12 has no ruff. Both are pinned, since each version finds other faults.
require_python_checkers() {
  local versions=(ruff==0.17.8 mypy==2.5.0)
  local folder=$PWD/build/tools/python-checkers
  if [[ $(cat "$folder/versions" 2>/dev/null) != "${versions[*]}" ]]; then
    install_wheels "$folder" "${versions[@]}"
    echo "${versions[*]}" >"$folder/versions"
  fi
  export PATH=$folder/bin:$PATH PYTHONPATH=$folder
}

# Its reader of Matrix Market files is new since 1.12, which Debian 12 does not have.
require_scipy() {
  local folder=$PWD/build/tools/scipy
  [[ -d $folder/scipy ]] || install_wheels "$folder" "scipy>=1.12"
  export PYTHONPATH=$folder${PYTHONPATH:+:$PYTHONPATH}
}
