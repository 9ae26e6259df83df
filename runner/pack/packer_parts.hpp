// The parts of `write_pack`. Each fills in its own members of the contents.
#pragma once

#include "runner/pack/archive.hpp"
#include "runner/pack/contents.hpp"
#include "runner/pack/packer.hpp"

namespace miscue {

struct OpenPack {
    const PackOrder& order;
    ArchiveWriter archive;
    PackContents contents;
    PackSummary summary;
};

/// The entries and sources of every batch that has a selected case.
void pack_manifest(OpenPack& pack);

/// The program cases, with the files that they name and those in their folders.
void pack_case_files(OpenPack& pack);

void pack_kernels(OpenPack& pack);
void pack_programs(OpenPack& pack);

}  // namespace miscue
