miscue_test(fuzz_operations LABEL unit SOURCES operations_test.cpp types_test.cpp
    DEPENDS miscue_fuzz_operations)

miscue_library(fuzz_witness SOURCES witness.cpp DEPENDS miscue_gpu miscue_source)
miscue_program(fuzz_operation_check SOURCES operation_check.cpp operation_kernels.cpp
    DEPENDS miscue_fuzz_operations miscue_fuzz_witness)
add_test(NAME fuzz_operations.agree_with_the_engines COMMAND fuzz_operation_check)
set_tests_properties(fuzz_operations.agree_with_the_engines
    PROPERTIES LABELS nvcc SKIP_RETURN_CODE 77 TIMEOUT 1800)

miscue_program(fuzz_validation SOURCES validation.cpp
    DEPENDS miscue_fuzz_language miscue_fuzz_witness)
# These seeds lie on both sides of the first that may use 16-bit floats.
add_test(NAME fuzz_language.is_valid COMMAND fuzz_validation 100 974)
set_tests_properties(fuzz_language.is_valid PROPERTIES LABELS nvcc SKIP_RETURN_CODE 77 TIMEOUT 1800)
