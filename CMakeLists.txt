cmake_minimum_required(VERSION 3.25)
project(miscue VERSION 0.1.0 LANGUAGES CXX)

include(cmake/Targets.cmake)

add_subdirectory(base/launch)
