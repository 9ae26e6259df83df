miscue_library(launch SOURCES scalar.cpp)
