miscue_library(fuzz_language
    SOURCES
        tree/features.cpp tree/prune.cpp tree/shape.cpp tree/tree.cpp tree/usage.cpp
        oracle/collectives.cpp oracle/expectation.cpp oracle/expressions.cpp oracle/memory.cpp
        oracle/statements.cpp
        text/batch.cpp text/expression_text.cpp text/kernel_text.cpp text/standalone.cpp
        edit/apply.cpp edit/complexity.cpp edit/narrow.cpp edit/propose.cpp edit/restructure.cpp
        generate/aggregates.cpp generate/calls.cpp generate/control.cpp generate/cooperation.cpp
        generate/generate.cpp generate/idioms.cpp generate/inputs.cpp generate/loops.cpp
        generate/places.cpp generate/sequence.cpp generate/swarm.cpp generate/values.cpp
    DEPENDS miscue_fuzz_operations miscue_launch miscue_support)
