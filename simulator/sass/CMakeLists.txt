miscue_library(sim_sass SOURCES simulate.cpp DEPENDS miscue_sim_core)
