cmake_minimum_required(VERSION 3.20)
project(scanned CUDA CXX)

configure_file(include/size.h.in size.h)
include_directories(include "${CMAKE_BINARY_DIR}")
include_directories(SYSTEM ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
add_compile_definitions(GREETING="two words")

add_library(whole STATIC src/tile.cu src/host.cpp)
set_target_properties(whole PROPERTIES CUDA_ARCHITECTURES "80-real;90" POSITION_INDEPENDENT_CODE ON)
target_compile_options(whole PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:-Wall --keep --keep-dir=${CMAKE_BINARY_DIR} -Xcompiler=-save-temps>)

add_library(separate OBJECT src/tile.cu)
set_target_properties(separate PROPERTIES CUDA_ARCHITECTURES 80 CUDA_SEPARABLE_COMPILATION ON)
target_compile_definitions(separate PRIVATE FACTOR=2)
