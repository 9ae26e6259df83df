# shellcheck shell=bash
# The one build with sanitizers, which scripts/sanitize and scripts/fuzz-parsers share.

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

build_folder=$repository/build-sanitized
export UBSAN_OPTIONS=print_stacktrace=1

# Takes a target.
build_sanitized() {
    install_build_tools
    install_packages libgtest-dev libgmock-dev libmpfr-dev
    configure -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Debug -DBUILD_TESTING=ON \
        -DMISCUE_SANITIZE=ON
    cmake --build "$build_folder" --parallel "$(nproc)" --target "$1"
}
