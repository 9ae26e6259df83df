# The static library keeps the program free of shared ones, but not every distribution has it.
find_library(SQLITE_LIBRARY NAMES libsqlite3.a sqlite3 REQUIRED)
find_path(SQLITE_INCLUDE_DIR sqlite3.h REQUIRED)

miscue_library(history
    SOURCES case_set.cpp database.cpp history.cpp history_file.cpp past.cpp recording.cpp spell.cpp
    DEPENDS miscue_results miscue_support nlohmann_json::nlohmann_json
        "${SQLITE_LIBRARY}" ${CMAKE_DL_LIBS})
target_include_directories(miscue_history SYSTEM PRIVATE "${SQLITE_INCLUDE_DIR}")
