miscue_library(judge SOURCES compare.cpp expectation.cpp investigator.cpp trial.cpp DEPENDS miscue_build)
