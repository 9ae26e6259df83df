miscue_library(scan
    SOURCES attempt.cpp blame.cpp compile_flags.cpp database.cpp decision.cpp invocation.cpp
        project.cpp resources.cpp scan.cpp scan_text.cpp scanned_toolkit.cpp verdicts.cpp
    DEPENDS miscue_program_build miscue_upgrade nlohmann_json::nlohmann_json)
