miscue_library(conformance_probes
    SOURCES
        answers.cpp
        atomic_probes.cpp
        collective_probes.cpp
        known_faults.cpp
        memory_probes.cpp
        operands.cpp
        probe.cpp
        record.cpp
        register_probes.cpp
        value_probes.cpp
    DEPENDS miscue_awkward_values miscue_ptx_values miscue_support)
miscue_library(conformance_replay SOURCES replay.cpp
    DEPENDS miscue_conformance_probes miscue_sim_ptx)

# The recorder does not link the simulator, so the record cannot come from it.
miscue_program(conformance_recorder SOURCES recorder.cpp recorder_main.cpp
    DEPENDS miscue_conformance_probes miscue_gpu_driver)
miscue_program(conformance_explain SOURCES explain_main.cpp DEPENDS miscue_conformance_replay)

# More optimisation costs far more time than it wins.
foreach(target
        miscue_conformance_probes miscue_conformance_replay conformance_recorder conformance_explain)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endforeach()

miscue_test(conformance LABEL conformance SOURCES conformance_test.cpp
    DEPENDS miscue_conformance_replay)
