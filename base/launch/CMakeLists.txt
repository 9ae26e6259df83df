miscue_library(launch SOURCES layout.cpp scalar.cpp)
