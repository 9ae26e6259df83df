miscue_library(plan SOURCES cell_limit.cpp plan.cpp program_plan.cpp shard.cpp
    DEPENDS miscue_gpu miscue_manifest miscue_matrix miscue_program_build miscue_program_cases)
