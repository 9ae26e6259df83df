miscue_library(submit SOURCES shard_command.cpp slurm.cpp submission.cpp submit.cpp
    DEPENDS miscue_stored nlohmann_json::nlohmann_json)
