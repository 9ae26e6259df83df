miscue_test(bisect LABEL unit SOURCES ranges_test.cpp DEPENDS miscue_bisect)
miscue_test(bisect_command LABEL cli SOURCES command_test.cpp DEPENDS miscue_sandbox)
miscue_test(bisect_toolkits LABEL nvcc SOURCES pairing_test.cpp toolkits_test.cpp
    DEPENDS miscue_bisect miscue_sandbox)
