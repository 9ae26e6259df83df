add_subdirectory("${MISCUE_SOURCE_DIR}/reports/upgrade" reports)

find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

miscue_library(upgrade
    SOURCES baseline.cpp baseline_file.cpp cell_change.cpp compare_runs.cpp decision.cpp growth.cpp pairing.cpp
        spent_entries.cpp
    DEPENDS miscue_program_cases miscue_upgrade_reports)
target_include_directories(miscue_upgrade SYSTEM PRIVATE "${TOML_INCLUDE_DIR}")
