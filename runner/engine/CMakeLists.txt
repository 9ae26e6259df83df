find_library(ZSTD_STATIC_LIBRARY libzstd.a REQUIRED)

miscue_library(engine SOURCES cubin.cpp disassembler.cpp ptx_engine.cpp sass_engine.cpp
    DEPENDS miscue_cache miscue_launch miscue_matrix miscue_results miscue_sim_ptx miscue_sim_sass
        "${ZSTD_STATIC_LIBRARY}")
