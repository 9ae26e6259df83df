miscue_library(plan SOURCES plan.cpp DEPENDS miscue_gpu miscue_manifest miscue_matrix)
