miscue_library(source
    SOURCES
        added_checks.cpp
        clang.cpp
        elf.cpp
        names.cpp
        preprocessed.cpp
        rejections.cpp
        rewrite.cpp
        rewrite_kernels.cpp
        rewrite_lambdas.cpp
        sanitizer_report.cpp
        source_engine.cpp
        subscripts.cpp
        worker_build.cpp
    DEPENDS miscue_build miscue_channel miscue_matrix miscue_tokens)
add_dependencies(miscue_source miscue_source_worker)
