#include "runner/reduce/start.hpp"

#include <fmt/core.h>

#include "base/launch/layout.hpp"
#include "base/support/error.hpp"
#include "runner/reduce/flatten.hpp"
#include "runner/reduce/oracles/build_oracle.hpp"
#include "runner/reduce/oracles/launch_oracle.hpp"
#include "runner/reduce/passes/editing.hpp"
#include "runner/reduce/search/launch_stub.hpp"
#include "runner/reduce/search/patch.hpp"
#include "runner/reduce/syntax/format.hpp"

namespace miscue::reduce {
namespace {

/// Asks `check` about every candidate. It is slow, and holds any fault.
class ProgramOracle : public SourceOracle {
public:
    ProgramOracle(Recheck recheck, Words target)
        : recheck_(std::move(recheck)), target_(std::move(target)) {}

    std::vector<bool> screen(std::span<const Candidate> candidates) override {
        return PredicateOracle([&](const Candidate& candidate) {
                   Words flags = candidate.flags;
                   flags.insert(flags.end(), target_.begin(), target_.end());
                   return recheck_(candidate.text, flags);
               })
            .screen(candidates);
    }

    [[nodiscard]] Words notes() const override {
        return {"the fault needs the whole program, so each step was a whole `check`"};
    }

private:
    Recheck recheck_;
    Words target_;
};

std::vector<fs::path> all_sources(const ProgramBuilder& builder) {
    std::vector<fs::path> sources = builder.cuda_sources();
    const std::vector<fs::path> host = builder.host_sources();
    sources.insert(sources.end(), host.begin(), host.end());
    return sources;
}

FlatSource flatten_for(const ProgramBuilder& builder, const std::vector<fs::path>& sources) {
    return flatten(sources, builder.flags(), builder.toolkit().real_folder.parent_path());
}

Words arch_flags_of(const ProgramBuilder& builder) {
    const std::string arch = builder.arch().name();
    const auto from = builder.flags().virtual_archs.find(arch);
    if (from == builder.flags().virtual_archs.end()) return {"-arch=" + arch};
    return {"-arch=" + from->second, "-code=" + arch};
}

Words with_device_link(Words flags, const ProgramFlags& given) {
    if (given.relocatable) flags.emplace_back("-rdc=true");
    if (given.link_time_optimised) flags.emplace_back("-dlto");
    return flags;
}

std::optional<Start> start_of_build(const ReduceRequest& request, ProgramBuilder& builder,
                                    const FailedBuild& failed, const Answer& answer) {
    const FlatSource flat = flatten_for(builder, {failed.source});
    Start start{.candidate = {flat.text, with_device_link(flat.flags, builder.flags())},
                .target = arch_flags_of(builder),
                .input_lines = count_lines(flat.text)};
    const std::string& phase = builder.flags().last_phase;
    start.target.push_back(phase == "-ptx" || phase == "-cubin" ? phase : "-c");
    auto oracle = std::make_unique<BuildOracle>(request.toolkit, request.controls, start.target,
                                                request.build_time_limit);
    if (!oracle->begin(start.candidate, answer.signature)) return std::nullopt;
    start.oracle = std::move(oracle);
    return start;
}

std::optional<Start> start_of_launch(const ReduceRequest& request, ProgramBuilder& builder,
                                     const Checked& checked, Engine* machine) {
    const WrongLaunch& wrong = *checked.wrong_launch;
    const FlatSource flat =
        flatten_for(builder, builder.device_code({}).modules.at(wrong.module).sources);
    Start start{.candidate = cut_to_launch(flat.text, flat.flags, wrong.launch),
                .target = arch_flags_of(builder),
                .input_lines = count_lines(flat.text)};
    auto oracle = std::make_unique<LaunchOracle>(
        request.toolkit, request.arch, start.target, request.build_time_limit,
        checked.answer.blame == Blame::ptxas ? machine : nullptr);
    if (!oracle->begin(start.candidate)) return std::nullopt;
    start.oracle = std::move(oracle);
    return start;
}

}  // namespace

Candidate cut_to_launch(const std::string& source, Words flags, Launch launch) {
    const Tree tree(source);
    Edits edits;
    for (const Node* node : tree.nodes()) {
        if (node->kind == Kind::function && node->parent->kind == Kind::file &&
            tree[node->name] == "main") {
            edits.push_back(removal(tree, *node));
        }
        // Names without a namespace would clash in a batch, and say nothing of the parameters.
        const std::size_t first = node->span.first;
        const bool has_c_name =
            node->role == Role::entry && tree[first] == "extern" && tree[first + 1] == "\"C\"";
        if (has_c_name && (node->kind == Kind::scope || tree.has(node->type, "__global__"))) {
            edits.push_back(node->kind == Kind::scope
                                ? replacement(tree, {first + 1, first + 2}, "\"C++\"")
                                : deletion(tree, {first, first + 2}));
        }
    }
    std::erase_if(launch.memory.allocations, [](const Allocation& allocation) {
        return allocation.address >= first_heap_address;
    });
    for (Allocation& allocation : launch.memory.allocations) allocation.undefined.clear();
    for (Symbol& symbol : launch.memory.symbols) symbol.name = source_name(symbol.name, "");
    const std::string kernel = launch.kernel.starts_with("_Z")
                                   ? source_name(launch.kernel, "")
                                   : with_namespaces(tree, launch.kernel);
    const std::string text =
        edited(source, std::move(edits)) + stub_text(kernel, launch.arguments.size());
    return {formatted(Tree(text)), std::move(flags), std::make_shared<Launch>(std::move(launch))};
}

void refuse_to_overwrite(const ProgramBuilder& builder, const fs::path& output) {
    const Program& program = builder.program();
    std::set<fs::path> files = flatten_for(builder, all_sources(builder)).files;
    for (const fs::path& file : program.files) files.insert(program.folder / file);
    if (!program.input.empty()) files.insert(program.folder / program.input);
    for (const fs::path& file : files) {
        if (std::error_code ignored; fs::equivalent(file, output, ignored)) {
            throw UsageError(fmt::format("`{}` is part of the input", output.string()),
                             "name another file with `-o`; the input is never overwritten");
        }
    }
}

Start find_start(const ReduceRequest& request, ProgramBuilder& builder, const Checked& checked,
                 Engine* machine, const Recheck& recheck) {
    std::optional<Start> start;
    if (checked.wrong_launch) {
        start = start_of_launch(request, builder, checked, machine);
    } else if (const auto& failed = builder.objects({}).failed; failed && !failed->source.empty()) {
        start = start_of_build(request, builder, *failed, checked.answer);
    }
    if (start) return std::move(*start);

    const FlatSource flat = flatten_for(builder, all_sources(builder));
    Start whole{.candidate = {flat.text, with_device_link(flat.flags, builder.flags())},
                .target = arch_flags_of(builder),
                .input_lines = count_lines(flat.text)};
    const ProgramFlags& given = builder.flags();
    whole.candidate.flags.insert(whole.candidate.flags.end(), given.link.begin(), given.link.end());
    if (!given.last_phase.empty()) whole.target.push_back(given.last_phase);
    whole.oracle = std::make_unique<ProgramOracle>(recheck, whole.target);
    if (!whole.oracle->screen({&whole.candidate, 1})[0]) {
        throw UsageError(
            "the fault did not show again with the sources and their headers in one file");
    }
    return whole;
}

}  // namespace miscue::reduce
