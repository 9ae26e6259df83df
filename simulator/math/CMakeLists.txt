miscue_library(sim_math SOURCES arithmetic.cpp conversion.cpp estimates.cpp unpacked.cpp)
