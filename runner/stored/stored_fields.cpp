#include "runner/stored/stored_fields.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include <fmt/core.h>

#include "base/support/text.hpp"

namespace miscue::stored {
namespace {

using TypeTest = bool (Json::*)() const noexcept;

/// Null if it is absent.
Json* member(Json& object, std::string_view key, TypeTest has_type, const char* type) {
    if (!object.is_object()) throw BadObject(fmt::format("`{}` is not in an object", key));
    for (auto& [name, value] : object.get_ref<Json::object_t&>()) {
        if (name != key || value.is_null()) continue;
        if (!(value.*has_type)()) throw BadObject(fmt::format("`{}` is not {}", key, type));
        return &value;
    }
    return nullptr;
}

Json& present(Json* value, std::string_view key) {
    if (value == nullptr) throw BadObject(fmt::format("`{}` is missing", key));
    return *value;
}

std::string text_at(Json& object, std::string_view key) {
    Json* value = member(object, key, &Json::is_string, "a string");
    return value != nullptr ? std::move(value->get_ref<std::string&>()) : std::string();
}

std::uint64_t count_at(Json& object, std::string_view key) {
    const Json* value = member(object, key, &Json::is_number_unsigned, "a count");
    return value != nullptr ? value->get<std::uint64_t>() : 0;
}

double number_at(Json& object, std::string_view key) {
    const Json* value = member(object, key, &Json::is_number, "a number");
    return value != nullptr ? value->get<double>() : 0;
}

Json* object_at(Json& object, std::string_view key) {
    return member(object, key, &Json::is_object, "an object");
}

template <typename Read>
auto array_at(Json& object, std::string_view key, Read read) {
    std::vector<decltype(read(object))> values;
    if (Json* array = member(object, key, &Json::is_array, "an array")) {
        values.reserve(array->size());
        for (Json& element : *array) values.push_back(read(element));
    }
    return values;
}

Words words_at(Json& object, std::string_view key) {
    return array_at(object, key, [&](const Json& word) {
        if (!word.is_string()) throw BadObject(fmt::format("`{}` must hold strings", key));
        return word.get<std::string>();
    });
}

template <typename Enum>
std::optional<Enum> enum_named(std::string_view name, Enum last) {
    for (int index = 0; index <= static_cast<int>(last); ++index) {
        if (name_of(static_cast<Enum>(index)) == name) return static_cast<Enum>(index);
    }
    return std::nullopt;
}

/// A guess at such a word could turn a failure into a pass.
template <typename Enum>
Enum required_word(Json& object, const char* key, Enum last) {
    const std::string name = required_text(object, key);
    if (const auto value = enum_named(name, last)) return *value;
    throw BadObject(fmt::format("unknown {} `{}`; a newer miscue may know it", key, name));
}

Difference difference_from(Json& object) {
    return {text_at(object, "element"), count_at(object, "index"), text_at(object, "expected"),
            text_at(object, "actual"), text_at(object, "inputs")};
}

Failure failure_from(Json& object, const Result& cell) {
    Failure failure{
        .signature = text_at(object, "signature"),
        .blame = enum_named(text_at(object, "blame"), Blame::none).value_or(Blame::undecided),
        .evidence = text_at(object, "evidence"),
        .confirmation = enum_named(text_at(object, "confirmation"), Confirmation::inconclusive)
                            .value_or(Confirmation::not_tried),
        .differences = array_at(object, "differences", difference_from),
        .log = text_at(object, "log"),
        .command = text_at(object, "command")};
    if (failure.signature.empty()) {
        failure.signature = fmt::format("{}:{}", name_of(cell.verdict), cell.case_name);
    }
    return failure;
}

KernelResources kernel_from(Json& object) {
    return {required_text(object, "kernel"), text_at(object, "arch"),
            count_at(object, "registers"),   count_at(object, "spill_bytes"),
            count_at(object, "stack_bytes"), count_at(object, "shared_bytes")};
}

double pixel_from(const Json& value) {
    using Limits = std::numeric_limits<double>;
    if (value.is_number()) return value.get<double>();
    if (value == "nan") return Limits::quiet_NaN();
    if (value == "inf") return Limits::infinity();
    if (value == "-inf") return -Limits::infinity();
    throw BadObject("a picture holds something other than numbers");
}

Picture picture_from(Json& object) {
    Picture picture{.buffer = text_at(object, "buffer"),
                    .expected = array_at(object, "expected", pixel_from),
                    .actual = array_at(object, "actual", pixel_from)};
    const std::vector<double> size = array_at(object, "size", pixel_from);
    const auto count = static_cast<double>(picture.expected.size());
    const auto is_side = [&](double side) { return side >= 0 && side <= std::max(count, 1.0); };
    const bool has_sides = size.size() == picture.size.size() && std::ranges::all_of(size, is_side);
    if (has_sides) std::ranges::copy(size, picture.size.begin());
    if (!has_sides || 1.0 * picture.size[0] * picture.size[1] * picture.size[2] != count ||
        picture.actual.size() != picture.expected.size()) {
        throw BadObject("a picture's `size` does not fit its values");
    }
    return picture;
}

Costs costs_from(Json& object) {
    Costs costs{.wall_seconds = number_at(object, "wall_seconds"),
                .runner_cpu_seconds = number_at(object, "runner_cpu_seconds"),
                .worker_cpu_seconds = number_at(object, "worker_cpu_seconds"),
                .runner_peak_kib = static_cast<long>(count_at(object, "runner_peak_kib")),
                .worker_peak_kib = static_cast<long>(count_at(object, "worker_peak_kib")),
                .compiles = count_at(object, "compiles"),
                .cache_hits = count_at(object, "cache_hits"),
                .launches = count_at(object, "launches")};
    if (Json* steps = object_at(object, "compiler_cpu_seconds")) {
        for (const auto& step : steps->items()) {
            costs.compiler_cpu_seconds[step.key()] = number_at(*steps, step.key());
        }
    }
    return costs;
}

Shard shard_from(Json& object) {
    constexpr std::uint64_t most_shards = 1'000'000;
    const std::uint64_t index = required_count(object, "index");
    const std::uint64_t count = required_count(object, "count");
    if (index < 1 || index > count || count > most_shards) {
        throw BadObject(fmt::format("there is no shard {}/{}", index, count));
    }
    return {static_cast<unsigned>(index), static_cast<unsigned>(count)};
}

}  // namespace

std::string required_text(Json& object, const char* key) {
    Json& value = present(member(object, key, &Json::is_string, "a string"), key);
    return std::move(value.get_ref<std::string&>());
}

std::uint64_t required_count(Json& object, const char* key) {
    return present(member(object, key, &Json::is_number_unsigned, "a count"), key)
        .get<std::uint64_t>();
}

Result cell_from(Json& object) {
    return {.case_name = required_text(object, "case"),
            .family = required_text(object, "family"),
            .toolkit = required_text(object, "toolkit"),
            .profile = required_text(object, "profile"),
            .arch = required_text(object, "arch"),
            .engine = required_word(object, "engine", EngineKind::gpu),
            .verdict = required_word(object, "verdict", verdict_rows.back().verdict)};
}

Result result_from(Json& object) {
    Result result = cell_from(object);
    result.reason = text_at(object, "reason");
    result.code = text_at(object, "code");
    result.known_fault = text_at(object, "known_fault");
    const Json* setup_error = member(object, "setup_error", &Json::is_boolean, "true or false");
    result.setup_error = setup_error != nullptr && setup_error->get<bool>();
    // A case that had to be refused has a signature, so the bare verdict means a fault on record.
    if (result.verdict == Verdict::unexpected_pass && result.known_fault.empty() &&
        !object.contains("signature")) {
        result.known_fault = "unnamed";
    }
    if (standing_of(result.verdict) == Standing::failed) {
        result.failure = std::make_shared<const Failure>(failure_from(object, result));
    }
    if (Json* measures = object_at(object, "measures")) {
        result.measures = std::make_shared<const BuildMeasures>(BuildMeasures{
            number_at(*measures, "cpu_seconds"), array_at(*measures, "kernels", kernel_from)});
    }
    return result;
}

RunRecord run_from(Json& object) {
    const auto toolkit_from = [](Json& toolkit) {
        return ToolkitRecord{required_text(toolkit, "name"), text_at(toolkit, "nvcc"),
                             text_at(toolkit, "digest")};
    };
    RunRecord run{.started = text_at(object, "started"),
                  .selection = text_at(object, "selection"),
                  .suite = text_at(object, "suite"),
                  .toolkits = array_at(object, "toolkits", toolkit_from),
                  .profiles = words_at(object, "profiles"),
                  .archs = words_at(object, "archs"),
                  .gpus = words_at(object, "gpus"),
                  .planned_cells = required_count(object, "planned_cells"),
                  .warnings = words_at(object, "warnings")};
    if (std::string kind = text_at(object, "kind"); !kind.empty()) run.kind = std::move(kind);
    if (Json* shard = object_at(object, "shard")) run.shard = shard_from(*shard);
    if (Json* costs = object_at(object, "costs")) run.costs = costs_from(*costs);
    return run;
}

std::shared_ptr<const Exhibit> exhibit_from(Json& finding) {
    Exhibit exhibit{text_at(finding, "source"), text_at(finding, "repro"),
                    array_at(finding, "pictures", picture_from)};
    if (exhibit.source.empty() && exhibit.repro.empty() && exhibit.pictures.empty()) return nullptr;
    const std::filesystem::path repro = std::filesystem::path(exhibit.repro).lexically_normal();
    if (!repro.empty() && (repro.is_absolute() || *repro.begin() == ".." || repro == ".")) {
        throw BadObject(
            fmt::format("`repro` is not a path under the run's folder: `{}`", exhibit.repro));
    }
    return std::make_shared<const Exhibit>(std::move(exhibit));
}

}  // namespace miscue::stored
