miscue_library(manifest SOURCES manifest.cpp prepared_case.cpp selection.cpp
    DEPENDS miscue_launch miscue_reference miscue_results miscue_support nlohmann_json::nlohmann_json)
miscue_library(program_cases
    SOURCES case_header.cpp comment_lines.cpp header_values.cpp program_search.cpp source_limits.cpp
        version_range.cpp
    DEPENDS miscue_results miscue_support miscue_tokens)
