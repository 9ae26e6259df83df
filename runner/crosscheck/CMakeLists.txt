miscue_library(crosscheck
    SOURCES crosscheck.cpp examples.cpp match.cpp prediction.cpp subject.cpp tally.cpp
    DEPENDS miscue_fuzz_language miscue_fuzz_operations miscue_gpu miscue_judge miscue_plan
        nlohmann_json::nlohmann_json)
