miscue_library(campaign
    SOURCES campaign.cpp causes.cpp columns.cpp confirm.cpp ledger.cpp ledger_file.cpp opcodes.cpp
        record.cpp rig.cpp shrink.cpp steering.cpp study.cpp
    DEPENDS miscue_check miscue_fuzz_language miscue_fuzz_operations miscue_plan
        nlohmann_json::nlohmann_json)
