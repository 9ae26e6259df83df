miscue_library(program_verdict SOURCES program_verdict.cpp DEPENDS miscue_launch miscue_program_cases)
miscue_library(run SOURCES batch_run.cpp program_attempt.cpp program_cell.cpp run.cpp
    DEPENDS miscue_check miscue_judge miscue_plan miscue_program_verdict)
