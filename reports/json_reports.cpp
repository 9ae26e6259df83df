#include "reports/json_reports.hpp"

#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace miscue {
namespace {

using Json = nlohmann::ordered_json;

std::string json_text(const Json& value, int indent = -1) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

void put_unless_empty(Json& object, const char* key, const std::string& value) {
    if (!value.empty()) object[key] = value;
}

void put_cell(Json& object, const Result& result) {
    object["case"] = result.case_name;
    object["family"] = result.family;
    object["toolkit"] = result.toolkit;
    object["profile"] = result.profile;
    object["arch"] = result.arch;
    object["engine"] = name_of(result.engine);
    object["verdict"] = name_of(result.verdict);
}

void put_differences(Json& object, const std::vector<Difference>& differences) {
    for (const Difference& difference : differences) {
        Json& entry = object["differences"].emplace_back();
        entry["element"] = difference.element;
        entry["index"] = difference.index;
        entry["expected"] = difference.expected;
        entry["actual"] = difference.actual;
        put_unless_empty(entry, "inputs", difference.inputs);
    }
}

Json location_json(const Location& location) {
    Json object;
    put_unless_empty(object, "file", location.place.file);
    if (location.place.line > 0) object["line"] = location.place.line;
    put_unless_empty(object, "kernel", location.kernel);
    if (location.launch > 0) object["launch"] = location.launch;
    if (location.thread) {
        const auto& [block, thread] = *location.thread;
        object["block"] = {block.x, block.y, block.z};
        object["thread"] = {thread.x, thread.y, thread.z};
    }
    return object;
}

void put_details(Json& object, const Failure& failure) {
    object["evidence"] = failure.evidence;
    object["confirmation"] = name_of(failure.confirmation);
    put_differences(object, failure.differences);
    put_unless_empty(object, "log", failure.log);
    object["command"] = failure.command;
}

Json measures_json(const BuildMeasures& measures) {
    Json kernels = Json::array();
    for (const KernelResources& kernel : measures.kernels) {
        kernels.push_back({{"kernel", kernel.kernel},
                           {"arch", kernel.arch},
                           {"registers", kernel.registers},
                           {"spill_bytes", kernel.spill_bytes},
                           {"stack_bytes", kernel.stack_bytes},
                           {"shared_bytes", kernel.shared_bytes}});
    }
    return {{"cpu_seconds", measures.cpu_seconds}, {"kernels", std::move(kernels)}};
}

/// JSON has no number for infinities and NaN, so they are strings.
Json pixels_json(const std::vector<double>& pixels) {
    constexpr double largest_exact_integer = 0x1p53;
    Json array = Json::array();
    for (const double pixel : pixels) {
        const bool negative_zero = pixel == 0 && std::signbit(pixel);
        if (!std::isfinite(pixel)) {
            array.push_back(std::isnan(pixel) ? "nan" : pixel > 0 ? "inf" : "-inf");
        } else if (pixel == std::trunc(pixel) && std::abs(pixel) <= largest_exact_integer &&
                   !negative_zero) {
            array.push_back(static_cast<std::int64_t>(pixel));
        } else {
            array.push_back(pixel);
        }
    }
    return array;
}

void put_exhibit(Json& object, const Exhibit& exhibit) {
    put_unless_empty(object, "source", exhibit.source);
    put_unless_empty(object, "repro", exhibit.repro);
    for (const Picture& picture : exhibit.pictures) {
        object["pictures"].push_back({{"buffer", picture.buffer},
                                      {"size", picture.size},
                                      {"expected", pixels_json(picture.expected)},
                                      {"actual", pixels_json(picture.actual)}});
    }
}

Json costs_json(const Costs& costs) {
    return {{"wall_seconds", costs.wall_seconds},
            {"compiler_cpu_seconds", costs.compiler_cpu_seconds},
            {"runner_cpu_seconds", costs.runner_cpu_seconds},
            {"worker_cpu_seconds", costs.worker_cpu_seconds},
            {"runner_peak_kib", costs.runner_peak_kib},
            {"worker_peak_kib", costs.worker_peak_kib},
            {"compiles", costs.compiles},
            {"cache_hits", costs.cache_hits},
            {"launches", costs.launches}};
}

}  // namespace

std::string result_line(const Result& result) {
    Json object;
    object["schema"] = results_schema;
    put_cell(object, result);
    put_unless_empty(object, "reason", result.reason);
    put_unless_empty(object, "code", result.code);
    put_unless_empty(object, "known_fault", result.known_fault);
    if (result.setup_error) object["setup_error"] = true;
    if (result.failure) {
        object["signature"] = result.failure->signature;
        object["blame"] = name_of(result.failure->blame);
        put_details(object, *result.failure);
    }
    if (result.measures) object["measures"] = measures_json(*result.measures);
    return json_text(object);
}

std::string finding_fields(const Finding& finding) {
    const Failure& failure = *finding.example->failure;
    Json object{{"signature", finding.signature},
                {"blame", name_of(finding.blame)},
                {"verdict", name_of(finding.example->verdict)},
                {"reason", finding.example->reason}};
    put_details(object, failure);
    put_cell(object["example"], *finding.example);
    if (failure.exhibit) put_exhibit(object, *failure.exhibit);
    std::string text = json_text(object).substr(1);
    text.resize(text.rfind('}'));

    // One at a time, since a broken toolkit gives a finding with every cell of the run.
    text += R"(,"cells":[)";
    for (const Result* cell : finding.cells) {
        Json entry;
        put_cell(entry, *cell);
        text += json_text(entry);
        text.back() = ',';
    }
    if (!finding.cells.empty()) text.pop_back();
    text += ']';
    return text;
}

std::string findings_lines(const std::vector<Finding>& findings) {
    std::string lines;
    for (const Finding& finding : findings) {
        lines += fmt::format("{{\"schema\":{},", results_schema);
        lines.append(finding_fields(finding)).append("}\n");
    }
    return lines;
}

std::string run_json(const RunRecord& run) {
    Json toolkits = Json::array();
    for (const ToolkitRecord& toolkit : run.toolkits) {
        toolkits.push_back(
            {{"name", toolkit.name}, {"nvcc", toolkit.nvcc}, {"digest", toolkit.digest}});
    }
    std::map<std::string, std::size_t> verdicts;
    for (const Result& result : run.results) ++verdicts[std::string(name_of(result.verdict))];
    return json_text({{"schema", results_schema},
                      {"kind", run.kind},
                      {"started", run.started},
                      {"shard", {{"index", run.shard.index}, {"count", run.shard.count}}},
                      {"selection", run.selection},
                      {"suite", run.suite},
                      {"toolkits", toolkits},
                      {"profiles", run.profiles},
                      {"archs", run.archs},
                      {"gpus", run.gpus},
                      {"planned_cells", run.planned_cells},
                      {"cells", run.results.size()},
                      {"verdicts", verdicts},
                      {"machine_codes", count_machine_codes(run.results)},
                      {"warnings", run.warnings},
                      {"costs", costs_json(run.costs)}},
                     2);
}

std::string answer_json(const Answer& answer) {
    constexpr int answer_schema = 1;
    const SourcePlace& place = answer.location.place;
    Json object{{"schema", answer_schema},
                {"blame", name_of(answer.blame)},
                {"cause", answer.cause},
                {"summary", answer.summary}};
    object["location"] =
        place.file.empty()
            ? Json()
            : Json(place.line > 0 ? fmt::format("{}:{}", place.file, place.line) : place.file);
    object["where"] = location_json(answer.location);
    object["differences"] = Json::array();
    put_differences(object, answer.differences);
    object["evidence"] = answer.evidence;
    object["excerpt"] = answer.excerpt;
    object["workaround"] = answer.workaround;
    object["next_step"] = answer.next_step;
    object["covered"] = answer.covered;
    object["not_covered"] = answer.not_covered;
    object["verdict"] = name_of(answer.verdict);
    object["signature"] = answer.signature;
    object["engine"] = name_of(answer.engine);
    object["program_exit"] = answer.program_exit ? Json(*answer.program_exit) : Json();
    object["program_output"] = answer.program_output;
    return json_text(object);
}

}  // namespace miscue
