#include "runner/pack/packed_programs.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/installation.hpp"
#include "runner/check/run_answer.hpp"
#include "runner/pack/packed_builder.hpp"

namespace miscue {
namespace {

bool has_failed(const Answer& answer) {
    return standing_of(answer.verdict) == Standing::failed;
}

/// Whether the check found something in the source or the PTX, which no other machine changes.
bool holds_anywhere(const Answer& answer) {
    if (answer.blame == Blame::undecided) return answer.verdict == Verdict::wrong_result;
    return has_failed(answer) && answer.blame != Blame::none &&
           answer.blame != Blame::floating_point;
}

/// A check that lacks a build can still say whether the program passes.
Observed without_blame(const NotPacked& missing, EngineKind engine, bool is_known_to_fail) {
    Answer answer = undecided(is_known_to_fail ? "not-packed" : "unsupported",
                              fmt::format("{}the check needs `{}`, which the pack lacks",
                                          is_known_to_fail ? "the program fails, and " : "",
                                          shell_command(missing.command)),
                              "run the case where the toolkit is");
    answer.engine = engine;
    return {.answer = answer};
}

}  // namespace

Observed with_what_was_packed(Observed here, const Observed& packed, bool checks_all) {
    Answer& answer = here.answer;
    if (answer.verdict == Verdict::pass && !checks_all) return here;
    const bool gpu_objects =
        packed.answer.blame == Blame::cicc && answer.engine >= EngineKind::sass &&
        (answer.cause == "engines-disagree" || answer.cause == "runtime-differs");
    if (gpu_objects) return here;
    if (holds_anywhere(packed.answer) ||
        (answer.blame == Blame::cicc && has_failed(packed.answer))) {
        Observed merged = packed;
        merged.answer.engine = answer.engine;
        merged.answer.evidence.emplace_back("shown without a GPU when the pack was made");
        return merged;
    }
    if (answer.blame == Blame::cicc) {
        Answer doubt = undecided(
            "engines-disagree",
            answer.summary + " here, but the whole check did not find that when the pack was made",
            "run the case where the toolkit is");
        doubt.engine = answer.engine;
        doubt.location = answer.location;
        answer = doubt;
    } else if (has_failed(answer) && answer.differences.empty() && answer.blame != Blame::ptxas &&
               packed.answer.verdict == Verdict::pass) {
        answer.evidence.emplace_back(
            "it passed in the simulator when it was packed, so it may need a file or a variable "
            "that this machine lacks");
    }
    return here;
}

PackedPrograms::PackedPrograms(Pack& pack, const Plan& plan) : pack_(pack) {
    for (const PackedCell& cell : pack.contents().cells)
        cells_of_case_[cell.case_name].push_back(&cell);
    for (const ProgramCell& cell : plan.programs) {
        const std::optional<PackedProgram>& program = packed_cell(cell).program;
        if (!program) continue;
        for (const std::string& blob : {program->stand_in_blob, program->real_blob}) {
            if (blob.empty()) continue;
            write_file(packed_executable(pack, blob), pack.read(blob));
            fs::permissions(packed_executable(pack, blob), fs::perms::owner_all);
        }
    }
    if (!pack.contents().runtime_blob.empty()) offer_stand_in();
}

/// The stand-in talks only to the miscue that it was built with. So the pack's copy serves just if
/// that program was copied here without its folders.
void PackedPrograms::offer_stand_in() {
    const fs::path installed = installation_folder() / "lib/miscue" / stand_in_library;
    const fs::path folder = pack_.folder() / "lib";
    create_folders(folder);
    if (const std::optional<std::string> library = try_read_file(installed)) {
        write_file(folder / stand_in_library, *library);
    } else if (pack_.contents().maker == digest_of_file(running_program)) {
        write_file(folder / stand_in_library, pack_.read(pack_.contents().runtime_blob));
    }
    const std::string others = environment_value("LD_LIBRARY_PATH");
    const std::string path =
        fmt::format("{}{}{}", folder.string(), others.empty() ? "" : ":", others);
    ::setenv("LD_LIBRARY_PATH", path.c_str(), 1);
}

const PackedCell& PackedPrograms::packed_cell(const ProgramCell& cell) const {
    const Recipe& wanted = cell.column.recipe;
    return **std::ranges::find_if(
        cells_of_case_.at(cell.source->name), [&](const PackedCell* packed) {
            const Recipe& recipe = packed->recipe.recipe;
            return recipe.toolkit == wanted.toolkit && recipe.arch == wanted.arch &&
                   recipe.profile.name == wanted.profile.name;
        });
}

ProgramAttempt PackedPrograms::attempt(const ProgramCell& cell, const CheckOptions& options) {
    const PackedCell& packed = packed_cell(cell);
    if (!packed.program) return {.observed = packed.observed};
    const bool checks_all = !cell.source->header.expected.blames.empty();
    PackedBuilder builder(pack_, *packed.program, program_of(*cell.source), cell.column.recipe);
    ProgramAttempt made;
    try {
        made = attempt_with(builder, cell, options);
    } catch (const NotPacked& missing) {
        made.observed = without_blame(missing, cell.column.engine, !checks_all);
    }
    if (!made.observed) return made;
    for (std::string& line : made.observed->answer.evidence) {
        if (line.starts_with("source: not run"))
            line = "source: not run, since a pack has no clang";
    }
    std::string& file = made.observed->answer.location.place.file;
    file = without(file, (pack_.folder() / "files").native());
    return {.observed = with_what_was_packed(*made.observed, packed.observed, checks_all)};
}

}  // namespace miscue
