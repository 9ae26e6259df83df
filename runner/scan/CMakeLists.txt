miscue_library(scan
    SOURCES attempt.cpp blame.cpp compile_flags.cpp database.cpp invocation.cpp project.cpp resources.cpp
        scan.cpp scanned_toolkit.cpp verdicts.cpp
    DEPENDS miscue_program_build nlohmann_json::nlohmann_json)
