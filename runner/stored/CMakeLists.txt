miscue_library(stored
    SOURCES json_file.cpp later_fields.cpp merge.cpp repro_copier.cpp stored_fields.cpp stored_run.cpp
    DEPENDS miscue_reports)
