miscue_test(submit LABEL cli SOURCES private_slurm.cpp slurm_test.cpp submit_usage_test.cpp
    DEPENDS miscue_sandbox)
