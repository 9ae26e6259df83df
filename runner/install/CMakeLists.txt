miscue_library(install
    SOURCES catalogue.cpp conda_forge.cpp driver_fit.cpp installer.cpp pypi.cpp registry.cpp
        staging.cpp
    DEPENDS miscue_matrix nlohmann_json::nlohmann_json)
