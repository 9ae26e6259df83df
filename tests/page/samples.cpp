#include "tests/page/samples.hpp"

#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "base/support/text.hpp"
#include "reports/page/pages.hpp"

namespace miscue::test {
namespace {

void fail(Result& cell, Verdict verdict, std::string reason, Failure failure) {
    cell.verdict = verdict;
    cell.reason = std::move(reason);
    cell.failure = std::make_shared<const Failure>(std::move(failure));
}

/// Every cell passes.
RunRecord run_over(const Words& cases, const Words& toolkits, const Words& profiles,
                   const Words& archs) {
    RunRecord run{.started = "2026-03-09T02:00:00Z",
                  .suite = "quick",
                  .profiles = profiles,
                  .archs = archs,
                  .gpus = {"Some GPU"}};
    run.planned_cells = cases.size() * toolkits.size() * profiles.size() * archs.size();
    run.results.reserve(run.planned_cells);
    for (const std::string& toolkit : toolkits) {
        run.toolkits.push_back({toolkit, fmt::format("/opt/cuda-{}/bin/nvcc", toolkit)});
        for (const std::string& name : cases) {
            for (const std::string& profile : profiles) {
                for (const std::string& arch : archs) {
                    run.results.push_back({name, name.substr(0, name.find('/')), toolkit, profile,
                                           arch, EngineKind::gpu, Verdict::pass});
                }
            }
        }
    }
    return run;
}

/// 24 x 16 x 4 rings. Slice 2 has three differences, and slice 3 one that only the sign shows.
Picture ring_volume() {
    constexpr int width = 24;
    constexpr int height = 16;
    constexpr int area = width * height;
    Picture picture{.buffer = "labels", .size = {width, height, 4}};
    for (int i = 0; i < 4 * area; ++i) {
        const int slice = i / area;
        const double radius = std::hypot(i % width - 11, i / width % height - 8);
        picture.expected.push_back(std::floor(radius / (2 + slice)));
    }
    picture.actual = picture.expected;
    picture.actual[2 * area + 3 * width + 5] = 255;
    picture.actual[2 * area + 3 * width + 6] = 0.1F;
    picture.actual[2 * area + 9 * width + 20] = std::numeric_limits<double>::quiet_NaN();
    picture.actual[3 * area + 8 * width + 11] = -0.0;
    return picture;
}

Failure wrong_volume(const std::string& case_name) {
    static const auto exhibit = std::make_shared<const Exhibit>(
        Exhibit{.source = "extern \"C\" __global__ void step(unsigned char* labels) {\n"
                          "    labels[threadIdx.x] = 1;\n}\n",
                .pictures = {ring_volume()}});
    return {.signature = fmt::format("wrong-result:{}", case_name),
            .blame = Blame::cicc,
            .evidence = "the cell's own PTX is already wrong",
            .confirmation = Confirmation::confirmed,
            .differences = {{"labels[845]", 845, "1 (0x01)", "255 (0xff)", "voxel (5, 3, 2)"}},
            .command = fmt::format("miscue run --filter {}", case_name),
            .exhibit = exhibit};
}

void spoil_for_upgrade(Result& cell) {
    const bool is_new = cell.toolkit == "13.0.88";
    if (cell.profile == "dlto" && is_new && cell.arch == "sm_120") {
        cell.verdict = Verdict::not_run;
        cell.engine = EngineKind::none;
        cell.reason = "no GPU can run `sm_120`";
    } else if (cell.case_name == "growcut/case-3" && is_new && cell.profile != "debug") {
        fail(cell, Verdict::wrong_result, "4 of 1536 elements differ",
             wrong_volume(cell.case_name));
    } else if (cell.case_name == "apron/case-4" && !is_new && cell.arch == "sm_120") {
        fail(cell, Verdict::compiler_crash, "ptxas died of SIGSEGV",
             {.signature = "compiler-crash:ptxas:SIGSEGV",
              .blame = Blame::ptxas,
              .log = "nvcc error   : 'ptxas' died due to signal 11"});
    } else if (cell.case_name == "apron/case-6" && cell.profile == "debug") {
        cell.verdict = Verdict::expected_failure;
        cell.known_fault = "lost-store";
        cell.reason = "wrong-result through the known ptxas fault `lost-store`";
    }
}

}  // namespace

const std::string hostile_text =
    "</script></title><!--<script>window.hacked=1</script><img src=x onerror=hacked=1> &amp; "
    "{{cells}} \"q\" \\| ``` `a` [link](file:///x) www.example.invalid @all #1 *b* "
    "\x01\x1b\xff\xc3\r\n# end";

void Sample::write_pages_to(const std::filesystem::path& folder) const {
    write_pages(folder, run, group_findings(run.results), comparison ? &*comparison : nullptr,
                trend ? &*trend : nullptr);
}

Sample upgrade_sample() {
    Words cases;
    for (int i = 0; i < 20; ++i) {
        cases.push_back(fmt::format("{}/case-{}", i % 2 == 0 ? "apron" : "growcut", i));
    }
    Sample sample{
        run_over(cases, {"12.9.86", "13.0.88"}, {"default", "debug", "dlto"}, {"sm_120", "sm_90"})};
    for (Result& cell : sample.run.results) spoil_for_upgrade(cell);
    const std::vector<Finding> findings = group_findings(sample.run.results);
    sample.comparison = {
        .old_name = "12.9.86",
        .new_name = "13.0.88",
        .decision = Decision::no_go,
        .why = "1 new finding, `wrong-result:growcut/case-3`",
        .cells_compared = 100,
        .changes = {{.kind = Change::Kind::fixed, .finding = findings.at(0)},
                    {.kind = Change::Kind::appeared, .finding = findings.at(1), .blocks = true}},
        .gaps = {{"no GPU can run `sm_120`", 20, "apron/case-0:13.0.88:dlto:sm_120"}},
        .growths = {{"src/solver.cu", "solve<float, 4>(float*)", "sm_90", "registers", 64, 96}},
        .removable_entries = {"`rejected:cicc:old` no longer fails"}};
    sample.trend = {.failing_since = {{findings.at(1).signature, "2026-03-07T02:00:00Z"}}};
    for (int day = 1; day <= 9; ++day) {
        const std::size_t failed = day < 7 ? 3 : 6;
        sample.trend->runs.push_back({fmt::format("2026-03-0{}T02:00:00Z", day),
                                      {"12.9.86", "13.0.88"},
                                      {216 - failed, 4, failed, 20},
                                      day < 7 ? 1U : 2U});
    }
    return sample;
}

Sample sample_with_text(const std::string& text, std::size_t count) {
    Sample sample{{.kind = text,
                   .started = text,
                   .suite = text,
                   .toolkits = {{text, text, text}},
                   .profiles = {text},
                   .gpus = {text},
                   .warnings = Words(count, text)}};
    Comparison comparison{text, text, Decision::no_go, text};
    const auto exhibit = std::make_shared<const Exhibit>(
        Exhibit{text, text, {{text, {1, 1, 1}, {1}, {2}}, {"misshapen", {2, 2, 2}, {1}, {2}}}});
    for (std::size_t i = 0; i < count; ++i) {
        const std::string own = i == 0 ? text : fmt::format("{}{}", i, text);
        Result cell{own, text, text, text, text, EngineKind::gpu, Verdict::not_run, own};
        sample.run.results.push_back(cell);
        cell.verdict = Verdict::expected_failure;
        cell.known_fault = own;
        sample.run.results.push_back(cell);
        cell.known_fault.clear();
        fail(cell, Verdict::rejected, text,
             {own,
              Blame::cicc,
              text,
              Confirmation::confirmed,
              {{text, 0, text, text, text}},
              text,
              text,
              exhibit});
        sample.run.results.push_back(cell);
        comparison.gaps.push_back({text, 1, text, text});
        comparison.growths.push_back({text, text, text, text, 1, 2});
    }
    comparison.removable_entries = comparison.notes = Words(count, text);
    sample.trend = {.runs = {{text, {text}}}};
    for (const Finding& finding : group_findings(sample.run.results)) {
        using enum Change::Kind;
        for (const Change::Kind kind : {appeared, changed, fixed, unchanged}) {
            comparison.changes.push_back({kind, finding, text});
        }
        comparison.changes.push_back({appeared, finding, text, text});
        sample.trend->failing_since[finding.signature] = text;
    }
    sample.comparison = std::move(comparison);
    return sample;
}

Sample large_sample(std::size_t cells, std::size_t findings) {
    Words toolkits;
    Words profiles;
    for (int i = 0; i < 10; ++i) {
        toolkits.push_back(fmt::format("12.{}.100", i + 2));
        profiles.push_back(fmt::format("profile-{}", i));
    }
    Words cases;
    for (std::size_t i = 0; i < cells / 200; ++i) {
        cases.push_back(fmt::format("family-{}/case-with-a-long-name-{}.", i % 5, i));
    }
    Sample sample{run_over(cases, toolkits, profiles, {"sm_90", "sm_120"})};
    for (std::size_t i = 0; i < findings; ++i) {
        // Squared, so that some squares get many and others none.
        const std::size_t toolkit = i % 7 * (i % 7) % 10;
        const std::size_t in_case = i / cases.size() % 20;
        Result& cell =
            sample.run.results[(toolkit * cases.size() + i % cases.size()) * 20 + in_case];
        fail(cell, Verdict::wrong_result, fmt::format("{} elements differ", i + 2),
             wrong_volume(fmt::format("{}{}", cell.case_name, in_case)));
    }
    return sample;
}

}  // namespace miscue::test
