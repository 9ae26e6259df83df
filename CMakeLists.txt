cmake_minimum_required(VERSION 3.25)
project(miscue VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
# Most of a file's compile and lint time goes to library headers, which a unity build reads once.
option(CMAKE_UNITY_BUILD "Compile each library's files together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

include(cmake/Targets.cmake)

# Each part depends only on those before it.
foreach(part IN ITEMS base/launch base/results base/support base/channel base/tokens
        generator reference simulator fuzz reports runner cmake/package)
    add_subdirectory(${part})
endforeach()
include(cmake/Tarball.cmake)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(benchmarks)
endif()
