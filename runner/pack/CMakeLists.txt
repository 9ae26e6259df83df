miscue_library(pack_archive SOURCES archive.cpp DEPENDS miscue_support "${ZSTD_STATIC_LIBRARY}")
miscue_library(pack
    SOURCES case_files.cpp contents.cpp kernel_packer.cpp pack.cpp packed_builder.cpp
        packed_compiler.cpp packed_programs.cpp packer.cpp program_packer.cpp
    DEPENDS miscue_pack_archive miscue_run)
