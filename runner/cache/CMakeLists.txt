miscue_library(cache SOURCES cache_entry.cpp cache_limit.cpp DEPENDS miscue_support)
