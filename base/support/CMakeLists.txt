find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

miscue_library(support SOURCES
    digest.cpp encoding.cpp error.cpp files.cpp interrupt.cpp process.cpp suggest.cpp
    task_pool.cpp text.cpp)
target_include_directories(miscue_support SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
