miscue_library(judge
    SOURCES compare.cpp exhibits.cpp expectation.cpp investigator.cpp picture.cpp trial.cpp
    DEPENDS miscue_build)
