miscue_test(install LABEL cli SOURCES host_compiler_test.cpp install_test.cpp
    DEPENDS miscue_install miscue_sandbox)
