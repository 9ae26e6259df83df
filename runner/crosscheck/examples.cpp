#include "runner/crosscheck/examples.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/error.hpp"

namespace miscue::crosscheck {
namespace {

using ExampleJson = nlohmann::json;

constexpr int example_schema = 1;
constexpr const char* example_file = "example.json";

struct Allowance {
    std::size_t alike;  ///< Of one reason; for disagreements, in one family and profile.
    std::size_t count;
    std::size_t bytes;
};

/// With the report, all stays under 30 MB.
Allowance allowance_for(Match::Kind kind) {
    constexpr std::size_t mib = 1 << 20;
    switch (kind) {
        case Match::Kind::disagree: return {6, 160, 16 * mib};
        case Match::Kind::unsupported: return {1, 80, 6 * mib};
        case Match::Kind::not_comparable: return {3, 30, 3 * mib};
        default: return {};
    }
}

/// Equal runs of bytes, such as an input before and after the launch, are stored once.
class ByteWriter {
public:
    ExampleJson add(const Bytes& run) {
        const auto [entry, is_new] = offsets_.try_emplace({run.begin(), run.end()}, bytes.size());
        if (is_new) bytes.append(run.begin(), run.end());
        return {entry->second, run.size()};
    }

    ExampleJson add(const std::vector<Bytes>& runs) {
        ExampleJson all = ExampleJson::array();
        for (const Bytes& run : runs) all.push_back(add(run));
        return all;
    }

    ExampleJson add(const Snapshot& memory) {
        ExampleJson all{{"allocations", ExampleJson::array()}, {"symbols", ExampleJson::array()}};
        for (const Allocation& one : memory.allocations) {
            all["allocations"].push_back(
                {{"name", one.name}, {"address", one.address}, {"bytes", add(one.bytes)}});
        }
        for (const Symbol& one : memory.symbols) {
            all["symbols"].push_back({{"name", one.name}, {"bytes", add(one.bytes)}});
        }
        return all;
    }

    std::string bytes;

private:
    std::map<std::string, std::size_t> offsets_;
};

struct ByteReader {
    std::string bytes;

    [[nodiscard]] Bytes run(const ExampleJson& place) const {
        const std::string_view found =
            std::string_view(bytes).substr(place.at(0).get<std::size_t>(), place.at(1));
        if (found.size() != place.at(1)) throw std::out_of_range("`bytes.bin` is cut off");
        return {found.begin(), found.end()};
    }

    [[nodiscard]] std::vector<Bytes> runs(const ExampleJson& places) const {
        std::vector<Bytes> all;
        for (const ExampleJson& place : places) all.push_back(run(place));
        return all;
    }

    [[nodiscard]] Snapshot memory(const ExampleJson& all) const {
        Snapshot memory;
        for (const ExampleJson& one : all.at("allocations")) {
            memory.allocations.push_back({one.at("name"), one.at("address"), run(one.at("bytes"))});
        }
        for (const ExampleJson& one : all.at("symbols")) {
            memory.symbols.push_back({one.at("name"), run(one.at("bytes"))});
        }
        return memory;
    }
};

const Words& ending_names() {
    static const Words names{"finished", "fault", "timeout"};
    return names;
}

ExampleJson encode(const Example& example, const Match& match, ByteWriter& writer) {
    const Launch& launch = example.subject.launch;
    ExampleJson all{{"schema", example_schema},
                    {"case", example.origin.name},
                    {"toolkit", example.origin.toolkit},
                    {"profile", example.origin.profile},
                    {"arch", example.origin.arch},
                    {"reason", match.reason},
                    {"details", match.details},
                    {"kernel", launch.kernel},
                    {"grid", {launch.grid.x, launch.grid.y, launch.grid.z}},
                    {"block", {launch.block.x, launch.block.y, launch.block.z}},
                    {"shared_bytes", launch.shared_bytes},
                    {"arguments", writer.add(launch.arguments)},
                    {"memory", writer.add(launch.memory)},
                    {"expected", writer.add(example.subject.expected)},
                    {"promises", writer.add(example.subject.promises)}};
    if (const std::optional<Outcome>& seen = example.on_gpu) {
        all["gpu"] = {{"ending", ending_names().at(static_cast<std::size_t>(seen->ending))},
                      {"cause", seen->cause},
                      {"message", seen->message},
                      {"printed", seen->printed},
                      {"memory", writer.add(seen->memory)}};
    }
    return all;
}

void require_same_sizes(const Example& example) {
    const auto size = [](const Allocation& allocation) { return allocation.bytes.size(); };
    const std::vector<Allocation>& before = example.subject.launch.memory.allocations;
    const auto fits = [&](const Snapshot& memory) {
        return std::ranges::equal(before, memory.allocations, {}, size, size);
    };
    const bool has_result = example.on_gpu && example.on_gpu->ending == Ending::finished;
    if (!fits(example.subject.expected) || (has_result && !fits(example.on_gpu->memory)) ||
        !std::ranges::equal(before, example.subject.promises, {}, size, &Bytes::size)) {
        throw std::out_of_range("its buffers differ in size");
    }
}

Example decode(const ExampleJson& all, const ByteReader& reader) {
    const auto shape = [](const ExampleJson& sides) {
        return Dim3{sides.at(0), sides.at(1), sides.at(2)};
    };
    Example example{
        .origin = {all.at("case"), all.at("toolkit"), all.at("profile"), all.at("arch")},
        .subject = {.name = all.at("case"),
                    .launch = {.kernel = all.at("kernel"),
                               .grid = shape(all.at("grid")),
                               .block = shape(all.at("block")),
                               .shared_bytes = all.at("shared_bytes"),
                               .arguments = reader.runs(all.at("arguments")),
                               .memory = reader.memory(all.at("memory"))},
                    .expected = reader.memory(all.at("expected")),
                    .promises = reader.runs(all.at("promises"))}};
    if (all.contains("gpu")) {
        const ExampleJson& seen = all.at("gpu");
        const auto ending = std::ranges::find(ending_names(), seen.at("ending").get<std::string>());
        if (ending == ending_names().end()) throw std::out_of_range("the ending is unknown");
        example.on_gpu =
            Outcome{static_cast<Ending>(ending - ending_names().begin()), seen.at("cause"),
                    seen.at("message"), reader.memory(seen.at("memory")), seen.at("printed")};
    }
    require_same_sizes(example);
    return example;
}

std::vector<fs::path> examples_in(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code ignored;
    for (const fs::path& inner : fs::directory_iterator(folder, ignored)) {
        if (fs::exists(inner / example_file, ignored)) found.push_back(inner);
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace

std::vector<fs::path> examples_under(const fs::path& folder) {
    std::error_code ignored;
    if (fs::exists(folder / example_file, ignored)) return {folder};
    return examples_in(fs::exists(folder / "examples", ignored) ? folder / "examples" : folder);
}

Example read_example(const fs::path& folder) try {
    const ExampleJson all = ExampleJson::parse(read_file(folder / example_file));
    if (all.at("schema") != example_schema) throw std::out_of_range("it is of a newer format");
    Example example = decode(all, {read_file(folder / "bytes.bin")});
    example.cubin = std::make_shared<const std::string>(read_file(folder / "kernel.cubin"));
    return example;
} catch (const std::exception& error) {
    throw UsageError(
        fmt::format("cannot read the example `{}`: {}", folder.string(), error.what()));
}

Examples::Examples(const fs::path& out) : folder_(out / "examples") {
    create_folders(out);
    std::error_code ignored;
    for (const fs::path& old : examples_in(folder_)) {
        for (const char* file : {example_file, "bytes.bin", "kernel.cu", "kernel.cubin", ""}) {
            fs::remove(old / file, ignored);
        }
    }
}

bool Examples::claim(const Origin& origin, const Match& match) {
    const Allowance allowance = allowance_for(match.kind);
    const std::string kind(name_of(match.kind));
    std::string alike = kind + " " + match.reason;
    if (match.kind == Match::Kind::disagree) {
        alike += fmt::format(" {} {} {}", origin.name.substr(0, origin.name.find('/')),
                             origin.profile, match.is_miscompiled);
    }
    // The suite comes first, and must leave room for the random programs.
    const std::size_t halves = origin.name.starts_with("fuzz/") ? 2 : 1;
    const std::lock_guard lock(mutex_);
    if (claims_[kind] >= allowance.count * halves / 2 || claims_[alike] >= allowance.alike ||
        used_bytes_[match.kind] >= allowance.bytes * halves / 2) {
        return false;
    }
    ++claims_[kind];
    ++claims_[alike];
    return true;
}

std::string Examples::save(const Example& example, const Match& match) {
    ByteWriter writer;
    const std::string json =
        encode(example, match, writer).dump(-1, ' ', false, ExampleJson::error_handler_t::replace);
    const std::string source = example.subject.source();
    const std::size_t size =
        json.size() + source.size() + writer.bytes.size() + example.cubin->size();
    const std::size_t room = allowance_for(match.kind).bytes;

    const std::lock_guard lock(mutex_);
    if (size > room / 3 || used_bytes_[match.kind] + size > room) return {};
    used_bytes_[match.kind] += size;
    const fs::path folder = folder_ / fmt::format("{}-{:03}", name_of(match.kind), ++saved_);
    create_folders(folder);
    write_file(folder / "kernel.cu", source);
    write_file(folder / "kernel.cubin", *example.cubin);
    write_file(folder / "bytes.bin", writer.bytes);
    write_file_atomically(folder / example_file, json + "\n");
    return folder;
}

}  // namespace miscue::crosscheck
