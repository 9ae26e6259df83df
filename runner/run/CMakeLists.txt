miscue_library(run SOURCES batch_run.cpp run.cpp DEPENDS miscue_judge miscue_plan)
