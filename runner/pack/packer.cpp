#include "runner/pack/packer.hpp"

#include "base/support/digest.hpp"
#include "base/support/installation.hpp"
#include "runner/pack/packer_parts.hpp"

namespace miscue {

PackSummary write_pack(const fs::path& path, const PackOrder& order) {
    OpenPack pack{.order = order,
                  .archive = ArchiveWriter(path),
                  .contents = {.maker = digest_of_file(running_program),
                               .suite = order.suite,
                               .toolkits = order.toolkits,
                               .builds_alone = order.builds_alone,
                               .warnings = order.warnings}};
    pack_manifest(pack);
    pack_case_files(pack);
    pack_programs(pack);
    pack_kernels(pack);
    pack.archive.finish(encode_contents(pack.contents));
    Words& warnings = pack.summary.warnings;
    warnings.insert(warnings.begin(), pack.contents.warnings.begin(), pack.contents.warnings.end());
    return pack.summary;
}

}  // namespace miscue
