miscue_library(check
    SOURCES accusation.cpp check.cpp confirmation.cpp coverage.cpp doubts.cpp engines.cpp
        excerpt.cpp float_check.cpp host_check.cpp judge.cpp machine.cpp run_answer.cpp runs.cpp
        sampling.cpp server.cpp source_fault.cpp trial.cpp unwritten.cpp
    DEPENDS miscue_compare miscue_gpu miscue_source miscue_supervise miscue_suspects)
