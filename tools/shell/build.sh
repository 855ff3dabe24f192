# shellcheck shell=bash
# Configures and builds for this machine. Sourced from the root of the repository.

source tools/shell/packages.sh

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# CUDA 13 compiles for compute capability 7.5 and later.
has_gpu() {
  local oldest
  oldest=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    sort --version-sort | sed -n 1p) || return 1
  [[ $oldest =~ ^[0-9]+\.[0-9]+$ ]] && is_at_least "$oldest" 7.5
}

# One architecture, since each adds to the time of the build. CUDAARCHS overrides it.
cuda_architecture() {
  if [[ -n ${CUDAARCHS:-} ]]; then
    echo "$CUDAARCHS"
  elif has_gpu; then
    echo native
  else
    echo 90
  fi
}

# configure PRESET FOLDER [CMAKE_OPTION...]
configure() {
  local preset=$1 folder=$2
  shift 2
  require_recent_cmake
  say "Configuring $folder"
  cmake --preset "$preset" -B "$folder" --no-warn-unused-cli \
    -DCMAKE_CUDA_ARCHITECTURES="$(cuda_architecture)" "$@"
}
