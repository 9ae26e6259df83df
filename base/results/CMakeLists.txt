miscue_library(results SOURCES finding.cpp run_record.cpp)
