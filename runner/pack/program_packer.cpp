#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "base/support/installation.hpp"
#include "base/support/task_pool.hpp"
#include "runner/pack/packer_parts.hpp"
#include "runner/run/program_attempt.hpp"

namespace miscue {
namespace {

/// The file that a line marker or a `.file` directive names.
std::string quoted_file(std::string_view line) {
    const std::size_t quote = line.find('"');
    if (quote == std::string_view::npos) return {};
    return std::string(line.substr(quote + 1, line.rfind('"') - quote - 1));
}

/// Copies out of a builder what a check on another machine may ask of it.
class BuilderRecorder {
public:
    BuilderRecorder(ProgramBuilder& builder, ArchiveWriter& archive)
        : builder_(builder), archive_(archive) {}

    PackedProgram record() {
        program_ = {.flags = builder_.flags(), .host_sources = builder_.host_sources()};
        for (const fs::path& source : program_.host_sources) is_users(source);
        add_build({});
        for (const Variant& variant : variants_for_blame()) add_build(variant);
        program_.stand_in_blob =
            archive_.add(read_file(builder_.executable({}, Runtime::stand_in).path));
        try {
            const Executable& real = builder_.executable({}, Runtime::real);
            if (!real.failed) program_.real_blob = archive_.add(read_file(real.path));
        } catch (const SetupError& error) {
            program_.real_problem = error.what();
        }
        return std::move(program_);
    }

private:
    [[nodiscard]] std::vector<Variant> variants_for_blame() const {
        const Words plain_code{"-Xptxas", "-O0"};
        std::vector<Variant> variants{{.debug = true}, {.extra_flags = plain_code}};
        if (has_floats_) {
            variants.insert(variants.end(), {{.strict_floats = true},
                                             {.debug = true, .strict_floats = true},
                                             {.strict_floats = true, .extra_flags = plain_code}});
            if (program_.flags.approximates) variants.push_back({.extra_flags = {"-fmad=false"}});
        }
        if (has_restrict_ || contains(join(program_.flags.compile, " "), "restrict")) {
            variants.push_back({.without_restrict = true});
        }
        return variants;
    }

    bool is_users(const std::string& file) {
        const auto [known, is_new] = files_.try_emplace(file);
        if (is_new && builder_.is_users_file(file)) {
            known->second = true;
            program_.users_files[file] = builder_.real_path(file);
        }
        return known->second;
    }

    /// A check reads no others, and the toolkit's headers are nearly all of the text.
    std::string users_lines(std::string_view text) {
        std::string kept;
        bool keeps = false;
        while (!text.empty()) {
            const std::string_view line = text.substr(0, text.find('\n'));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            if (line.starts_with("# ") && contains(line, "\"")) keeps = is_users(quoted_file(line));
            if (keeps) kept.append(line).push_back('\n');
        }
        has_restrict_ = has_restrict_ || contains(kept, "restrict");
        return kept;
    }

    std::string add_ptx(const std::string& ptx) {
        for (const std::string_view line : split(ptx, '\n')) {
            if (trim(line).starts_with(".file")) is_users(quoted_file(line));
        }
        for (const char* type : {".f16", ".bf16", ".f32", ".f64"}) {
            has_floats_ = has_floats_ || contains(ptx, type);
        }
        return archive_.add(ptx);
    }

    void add_build(const Variant& variant) {
        const Build& build =
            variant == Variant{} ? builder_.objects(variant) : builder_.device_code(variant);
        PackedBuild packed{.variant = variant, .warnings = build.warnings};
        if (build.failed) packed.failure = build.failed->failure;
        for (const DeviceModule& module : build.modules) {
            PackedModule& stored = packed.modules.emplace_back();
            stored.sources = module.sources;
            stored.ptx_is_final = module.ptx_is_final;
            stored.cubin_blob = archive_.add(module.cubin ? *module.cubin : "");
            for (const std::string& ptx : module.ptx) stored.ptx_blobs.push_back(add_ptx(ptx));
            for (const fs::path& file : module.preprocessed) {
                stored.preprocessed_blobs.push_back(
                    archive_.add(users_lines(try_read_file(file).value_or(""))));
            }
        }
        program_.builds.push_back(std::move(packed));
    }

    ProgramBuilder& builder_;
    ArchiveWriter& archive_;
    PackedProgram program_;
    std::map<std::string, bool> files_;
    bool has_floats_ = false;
    bool has_restrict_ = false;
};

PackedCell pack_cell(const ProgramCell& cell, OpenPack& pack) {
    const PackOrder& order = pack.order;
    const ProgramCase& source = *cell.source;
    PackedCell packed{.case_name = source.name,
                      .recipe = {cell.column.recipe.toolkit->name, cell.column.recipe},
                      .runs = cell.runs};
    std::string& gap = packed.recipe.recipe.unsupported;
    LocalPrograms local(order.options.build_time_limit);
    gap = local.why_unsupported(cell);
    if (!gap.empty()) return packed;

    CheckOptions options = check_options_for(cell, order.plan, order.options, nullptr);
    options.machine = {};  // Machine code is for the machine that runs the pack.
    const ProgramAttempt attempt = local.with_builder(cell, [&](ProgramBuilder& builder) {
        if (!cell.runs) return attempt_with(builder, cell, options);
        const bool builds =
            !builder.objects({}).failed && !builder.executable({}, Runtime::stand_in).failed;
        // Sanitizers and the source engine need compilers, so their turn is now.
        ProgramAttempt whole{.observed = observe_program(source, builder, options, builds)};
        if (builds) packed.program = BuilderRecorder(builder, pack.archive).record();
        return whole;
    });
    gap = attempt.reason;
    if (attempt.observed) packed.observed = *attempt.observed;
    return packed;
}

}  // namespace

void pack_programs(OpenPack& pack) {
    const std::vector<ProgramCell>& cells = pack.order.plan.programs;
    // Toolkit by toolkit, so that the copies of its runtime in the programs lie near each other.
    std::vector<std::size_t> turns(cells.size());
    std::iota(turns.begin(), turns.end(), 0);
    std::ranges::sort(turns, {},
                      [&](std::size_t i) { return std::pair(cells[i].column.recipe.toolkit, i); });
    pack.contents.cells.resize(cells.size());
    for_each_index(cells.size(), pack.order.options.jobs, [&](std::size_t turn) {
        throw_if_interrupted();
        pack.order.on_progress(fmt::format("program cells: {} of {}", turn + 1, cells.size()));
        const ProgramCell& cell = cells[turns[turn]];
        try {
            pack.contents.cells[turns[turn]] = pack_cell(cell, pack);
        } catch (const UsageError& error) {
            const fs::path file = cell.source->folder / cell.source->files.front();
            throw UsageError(error.what(), error.help(),
                             error.location().empty() ? file.string() : error.location());
        }
    });
    for (const PackedCell& cell : pack.contents.cells) {
        if (!cell.program) {
            const Verdict verdict = cell.observed.answer.verdict;
            pack.summary.failed_builds += standing_of(verdict) == Standing::failed ? 1 : 0;
        } else if (!cell.program->real_problem.empty()) {
            add_once(pack.summary.warnings,
                     fmt::format("`{}` will not run on a GPU: {}", cell.case_name,
                                 cell.program->real_problem));
        }
        if (cell.program && pack.contents.runtime_blob.empty()) {
            pack.contents.runtime_blob = pack.archive.add(
                read_file(installation_folder() / "lib/miscue" / stand_in_library));
        }
    }
}

}  // namespace miscue
