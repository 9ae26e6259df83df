miscue_library(manifest SOURCES manifest.cpp prepared_case.cpp
    DEPENDS miscue_launch miscue_reference miscue_results miscue_support nlohmann_json::nlohmann_json)
