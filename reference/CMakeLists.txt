miscue_library(reference
    SOURCES
        apron.cpp
        arithmetic.cpp
        array.cpp
        growcut/automaton.cpp
        growcut/tasks.cpp
        number.cpp
        parameters.cpp
        random.cpp
        reinterpret.cpp
        shared_minmax.cpp
        step.cpp
        struct_split.cpp
        workload.cpp
    DEPENDS miscue_launch nlohmann_json::nlohmann_json)
