miscue_library(matrix SOURCES arch.cpp nvcc.cpp profile.cpp recipe.cpp toolkit.cpp toolkit_search.cpp
    DEPENDS miscue_reference miscue_support)
