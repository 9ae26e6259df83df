# A CUDA project that lets miscue watch its compiler. See docs/cmake.md and docs/nightly.md.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "The GPUs to build for")
project(example LANGUAGES CUDA)

# `miscue scan` and `miscue nightly --scan` read compile_commands.json.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# nvcc 12.9 crashes on empty_member_init.cu.
add_library(kernels STATIC src/empty_member_init.cu src/histogram.cu)
target_include_directories(kernels PUBLIC src)
# A flag, since CMake before 3.25.2 does not know this standard for CUDA.
target_compile_options(kernels PRIVATE -std=c++20)

find_package(miscue 0.1 REQUIRED)
enable_testing()
miscue_add_tests(CASES tests/histogram_test.cu PROFILES default ARCHS sm_80 sm_90)
miscue_add_tests(FAMILIES struct_split PROFILES default ARCHS sm_80 sm_90 LABELS compiler)
