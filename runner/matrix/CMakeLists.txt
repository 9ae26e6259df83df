miscue_library(matrix SOURCES arch.cpp compiler_environment.cpp host_choice.cpp nvcc.cpp
        nvdisasm.cpp profile.cpp recipe.cpp safe_nvcc.cpp tool_watch.cpp toolkit.cpp
        toolkit_search.cpp version.cpp
    DEPENDS miscue_reference miscue_support)
