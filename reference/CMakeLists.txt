miscue_library(reference
    SOURCES
        arithmetic.cpp
        array.cpp
        number.cpp
        parameters.cpp
        random.cpp
        struct_split.cpp
        workload.cpp
    DEPENDS miscue_launch nlohmann_json::nlohmann_json)
