# Third-party packages, and the three functions that declare every C++ target of the project.
include_guard(GLOBAL)

get_filename_component(MISCUE_SOURCE_DIR "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
include("${CMAKE_CURRENT_LIST_DIR}/Sanitizers.cmake")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Some libraries also go into the stand-in runtime, which is a shared object.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

option(MISCUE_WERROR "Treat compiler warnings as errors" OFF)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

add_library(miscue_settings INTERFACE)
target_include_directories(miscue_settings INTERFACE "${MISCUE_SOURCE_DIR}")
# References and the simulator promise exact floats, so the host compiler must not fuse.
target_compile_options(miscue_settings INTERFACE
    -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-semantic-interposition
    $<$<BOOL:${MISCUE_WERROR}>:-Werror>)
if(MISCUE_SANITIZE)
    # Instrumenting all of fmt again in every file would take minutes.
    target_link_libraries(miscue_settings INTERFACE fmt::fmt Threads::Threads)
else()
    target_link_libraries(miscue_settings INTERFACE fmt::fmt-header-only Threads::Threads)
endif()

# miscue_library(NAME SOURCES file... [DEPENDS target...]) declares the library miscue_NAME.
function(miscue_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
    add_library(miscue_${name} STATIC ${arg_SOURCES})
    target_link_libraries(miscue_${name} PUBLIC miscue_settings ${arg_DEPENDS})
endfunction()

# miscue_program(NAME SOURCES file... [DEPENDS target...]) declares a program in bin/ that needs
# only glibc, so that it can be copied to a machine with a GPU.
function(miscue_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE miscue_settings ${arg_DEPENDS})
    if(NOT MISCUE_SANITIZE)
        target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
endfunction()

# miscue_test(NAME LABEL label SOURCES file... [DEPENDS target...]) declares the GoogleTest program
# NAME_test and gives each of its tests to CTest. A test that calls GTEST_SKIP shows as skipped.
function(miscue_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;DEPENDS")
    find_package(GTest REQUIRED)
    include(GoogleTest)
    miscue_program(${name}_test SOURCES ${arg_SOURCES}
        DEPENDS ${arg_DEPENDS} GTest::gmock GTest::gtest_main)
    # Optimising the assertion macros costs more time than it wins.
    target_compile_options(${name}_test PRIVATE -O0)
    target_compile_definitions(${name}_test PRIVATE
        MISCUE_SOURCE_DIR="${MISCUE_SOURCE_DIR}" MISCUE_BINARY_DIR="${CMAKE_BINARY_DIR}")
    if(arg_LABEL STREQUAL "unit")
        add_dependencies(unit_tests ${name}_test)
    endif()
    gtest_discover_tests(${name}_test TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST
        DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES LABELS "${arg_LABEL}" TIMEOUT 1800)
endfunction()
