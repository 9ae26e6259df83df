// campaign.json. docs/fuzzing.md lists its fields.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/fuzz/ledger.hpp"

namespace miscue {
namespace {

using Json = nlohmann::json;

template <class Enum>
Enum ledger_word(const Json& word, Enum last) {
    for (int value = 0; value <= static_cast<int>(last); ++value) {
        if (name_of(static_cast<Enum>(value)) == word.get<std::string>()) {
            return static_cast<Enum>(value);
        }
    }
    throw std::invalid_argument(fmt::format("unknown word {}", word.dump()));
}

}  // namespace
}  // namespace miscue

// These are private to the ledger, so they are given to the library rather than to the types.
namespace nlohmann {

#define MISCUE_STORED_BY_NAME(Enum, last)                              \
    template <>                                                        \
    struct adl_serializer<miscue::Enum> {                              \
        static void to_json(json& word, miscue::Enum value) {          \
            word = name_of(value);                                     \
        }                                                              \
        static void from_json(const json& word, miscue::Enum& value) { \
            value = miscue::ledger_word(word, miscue::Enum::last);     \
        }                                                              \
    };

MISCUE_STORED_BY_NAME(Verdict, not_run)
MISCUE_STORED_BY_NAME(Blame, none)
MISCUE_STORED_BY_NAME(EngineKind, gpu)
MISCUE_STORED_BY_NAME(Confirmation, inconclusive)

}  // namespace nlohmann

namespace miscue {

// NOLINTBEGIN(misc-use-internal-linkage): found by argument-dependent lookup
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Difference, element, index, expected, actual, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, index, count)

namespace fuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, seed, without, arch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symptom, verdict, stage, engine, detail, reason, differences,
                                   log, opcodes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lead, request, column, symptom, features)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Review, done, upheld, blame, confirmation, evidence)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Specimen, seed, column, symptom, features, shows, source,
                                   complexity, cause, review)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, passed, passed_on_ptx_only, kernels, lines, unsupported,
                                   failures, explained, dropped, batch_only, seconds,
                                   hunting_cpu_seconds, hunting_compiler_cpu_seconds, batches,
                                   hunting_builds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ledger, seed, is_seed_drawn, shard, matrix, next_batch,
                                   open_batches, counts, leads, specimens)
// NOLINTEND(misc-use-internal-linkage)

namespace {

constexpr int ledger_schema = 1;

}  // namespace

std::optional<Ledger> read_ledger(const fs::path& file) {
    if (!fs::exists(file)) return std::nullopt;
    const auto damaged = [&](const std::exception& error) {
        return UsageError(
            fmt::format("`{}` is damaged or cut off: {}", file.string(), error.what()),
            "give this campaign another `--out`");
    };
    try {
        const Json stored = Json::parse(read_file(file));
        if (const int schema = stored.at("schema"); schema != ledger_schema) {
            throw UsageError(fmt::format("`{}` has format {}, and this miscue reads format {}",
                                         file.string(), schema, ledger_schema),
                             "use the miscue that wrote it, or another `--out`");
        }
        auto ledger = stored.get<Ledger>();
        if (stored.at("language") != language_version) {
            ledger.counts.dropped += std::exchange(ledger.leads, {}).size();
        }
        return ledger;
    } catch (const Json::exception& error) {
        throw damaged(error);
    } catch (const std::invalid_argument& error) {
        throw damaged(error);
    }
}

void write_ledger(const fs::path& file, const Ledger& ledger) {
    Json stored = ledger;
    stored["schema"] = ledger_schema;
    stored["language"] = language_version;
    write_file_atomically(file, stored.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace fuzz
}  // namespace miscue
