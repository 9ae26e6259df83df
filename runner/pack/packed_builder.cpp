#include "runner/pack/packed_builder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/process.hpp"

namespace miscue {
namespace {

FailedBuild left_out_of_pack() {
    return {.failure = {.kind = BuildFailure::Kind::machine, .message = "it is not in the pack"}};
}

/// Asks the loader, as `ldd` does: a program that cannot start has not failed.
void require_libraries(const fs::path& program) {
    if (!contains(read_file(program), "/ld-linux")) return;
    const Words variables{"LD_TRACE_LOADED_OBJECTS=1",
                          "LD_LIBRARY_PATH=" + environment_value("LD_LIBRARY_PATH")};
    const std::string listing = run_process({{program}, {}, variables}, Seconds(60)).output;
    for (const std::string_view line : split(listing, '\n')) {
        if (!contains(line, "not found")) continue;
        throw SetupError(fmt::format("the packed program cannot start on this machine: {}",
                                     trim(replaced(line, program.native(), "the program"))));
    }
}

}  // namespace

fs::path packed_executable(const Pack& pack, const std::string& blob) {
    // Hashed again, so that no text of the pack becomes a path.
    return pack.folder() / ("program-" + digest_of(blob));
}

std::vector<fs::path> PackedBuilder::host_sources() const {
    std::vector<fs::path> sources;
    sources.reserve(packed_.host_sources.size());
    for (const fs::path& source : packed_.host_sources) sources.push_back(pack_.unpacked(source));
    return sources;
}

DeviceModule PackedBuilder::unpack_module(const PackedModule& packed) {
    DeviceModule module{
        .ptx_is_final = packed.ptx_is_final,
        .cubin = std::make_shared<const std::string>(pack_.read(packed.cubin_blob))};
    for (const fs::path& source : packed.sources) module.sources.push_back(pack_.unpacked(source));
    for (const std::string& blob : packed.ptx_blobs) module.ptx.push_back(pack_.read(blob));
    for (const std::string& blob : packed.preprocessed_blobs) {
        write_file_atomically(module.preprocessed.emplace_back(folder_.path() / digest_of(blob)),
                              pack_.read(blob));
    }
    return module;
}

const Build& PackedBuilder::objects(const Variant& variant) {
    return builds_.get(variant, [&]() -> Build {
        // A check does without these two: the second only adds an excerpt.
        if (variant.sanitised_host || variant == Variant{.extra_flags = {"-lineinfo"}}) {
            return {.failed = left_out_of_pack()};
        }
        const auto packed = std::ranges::find(packed_.builds, variant, &PackedBuild::variant);
        if (packed == packed_.builds.end()) throw NotPacked(plain_command(variant));
        if (packed->failure) return {.failed = FailedBuild{.failure = *packed->failure}};
        Build build{.warnings = packed->warnings};
        for (const PackedModule& module : packed->modules) {
            build.modules.push_back(unpack_module(module));
        }
        return build;
    });
}

const Executable& PackedBuilder::executable(const Variant& variant, Runtime runtime) {
    return executables_.get({variant, runtime}, [&]() -> Executable {
        const bool is_real = runtime == Runtime::real;
        if (is_real && !packed_.real_problem.empty()) throw SetupError(packed_.real_problem);
        const std::string& blob = is_real ? packed_.real_blob : packed_.stand_in_blob;
        if (variant != Variant{} || blob.empty()) return {.failed = left_out_of_pack()};
        const fs::path path = packed_executable(pack_, blob);
        require_libraries(path);
        return {.path = path};
    });
}

bool PackedBuilder::is_users_file(const std::string& file) const {
    return packed_.users_files.contains(file) || file.starts_with(pack_.folder().native());
}

fs::path PackedBuilder::real_path(const std::string& file) const {
    const auto known = packed_.users_files.find(file);
    return known == packed_.users_files.end() ? fs::path(file) : pack_.unpacked(known->second);
}

}  // namespace miscue
