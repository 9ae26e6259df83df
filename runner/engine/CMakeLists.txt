miscue_library(engine SOURCES ptx_engine.cpp
    DEPENDS miscue_launch miscue_matrix miscue_results miscue_sim_ptx)
