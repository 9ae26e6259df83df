add_subdirectory("${MISCUE_SOURCE_DIR}/reports/bisect" reports)
miscue_library(bisect
    SOURCES assembly.cpp bisect.cpp candidate.cpp findings.cpp guard.cpp pairing.cpp ranges.cpp
        version.cpp
    DEPENDS miscue_bisect_reports miscue_bundle miscue_check)
