miscue_library(sass_probes
    SOURCES
        probes/compiled_probes.cpp
        probes/harness.cpp
        probes/operands.cpp
        probes/record.cpp
        probes/tables.cpp
        probes/whole_kernels.cpp
    DEPENDS miscue_conformance_replay miscue_engine)
miscue_program(sass_recorder
    SOURCES probes/discovery.cpp probes/recorder_main.cpp probes/spelling.cpp
    DEPENDS miscue_gpu miscue_sass_probes nlohmann_json::nlohmann_json)
# More optimisation costs far more time than it wins.
foreach(target miscue_sass_probes sass_recorder)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endforeach()

miscue_test(sass LABEL conformance
    SOURCES kernel_test.cpp malformed_test.cpp probe_test.cpp
    DEPENDS miscue_sass_probes)
