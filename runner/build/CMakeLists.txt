miscue_library(build SOURCES cache.cpp compiler.cpp control.cpp failure.cpp isolate.cpp
        shortage.cpp unit.cpp
    DEPENDS miscue_cache miscue_engine miscue_manifest miscue_matrix miscue_results)
