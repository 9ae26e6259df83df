miscue_library(judge SOURCES compare.cpp investigator.cpp trial.cpp DEPENDS miscue_build)
