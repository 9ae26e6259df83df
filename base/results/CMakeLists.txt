miscue_library(results SOURCES finding.cpp observation.cpp run_record.cpp DEPENDS miscue_launch)
