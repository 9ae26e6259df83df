# -DMISCUE_SANITIZE=ON: the build in which scripts/sanitize runs the unit tests and
# scripts/fuzz-parsers the libFuzzer targets.
include_guard(GLOBAL)

option(MISCUE_SANITIZE "Build with AddressSanitizer and UBSan, for the unit tests" OFF)
if(NOT MISCUE_SANITIZE)
    return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "MISCUE_SANITIZE needs clang: add -DCMAKE_CXX_COMPILER=clang++-19")
endif()

set(CMAKE_CXX_FLAGS_DEBUG -gline-tables-only)
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
    "-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/ubsan-ignored.txt")
add_link_options(-fsanitize=address,undefined)
# An index past the end of a view or a vector often stays within memory that is allocated.
add_compile_definitions(_GLIBCXX_ASSERTIONS)
