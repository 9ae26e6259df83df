#include "reference/workload.hpp"

#include <array>
#include <stdexcept>

#include "reference/families.hpp"

namespace miscue::reference {
namespace {

struct FamilyRow {
    std::string_view name;
    Workload (*make)(const Parameters&, Random&, FloatMode);
};

constexpr std::array family_rows{
    FamilyRow{"apron", apron_workload},
    FamilyRow{"growcut", growcut_workload},
    FamilyRow{"reinterpret", reinterpret_workload},
    FamilyRow{"shared_minmax", shared_minmax_workload},
    FamilyRow{"struct_split", struct_split_workload},
};

}  // namespace

Workload make_workload(std::string_view family, const nlohmann::json& parameters,
                       std::uint64_t seed, FloatMode mode) {
    for (const FamilyRow& row : family_rows) {
        if (row.name != family) continue;
        Random random(seed);
        return row.make(Parameters(parameters), random, mode);
    }
    throw std::invalid_argument("no reference for the family `" + std::string(family) + "`");
}

}  // namespace miscue::reference
