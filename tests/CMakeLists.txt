# Builds what the tests with the label `unit` need, and no more.
add_custom_target(unit_tests)

foreach(part IN ITEMS base generator reference simulator conformance reports runner fakes runtime
        source program check cli faults blame reduce bundle families
        install bisect scan stored page pack submit package fuzz crosscheck sass parsers)
    add_subdirectory(${part})
endforeach()
