#include "runner/matrix/arch.hpp"

#include <algorithm>

#include "base/support/suggest.hpp"

namespace miscue {

std::string Arch::name() const {
    return "sm_" + std::to_string(number) + (suffix != 0 ? std::string(1, suffix) : "");
}

bool Arch::runs_on(int gpu) const {
    if (suffix == 'a') return gpu == number;
    return gpu / 10 == number / 10 && gpu >= number;
}

Arch parse_arch(std::string_view name, const Words& also_known, const std::string& location) {
    Words names = also_known;
    for (const int number : {50, 52, 53, 60, 61,  62,  70,  72,  75,  80, 86,
                             87, 88, 89, 90, 100, 101, 103, 110, 120, 121}) {
        add_once(names, Arch{number}.name());
    }
    std::vector<Arch> known;
    for (const std::string& plain : names) {
        const int number = std::stoi(plain.substr(3));
        known.push_back({number});
        if (number >= 90) known.push_back({number, 'a'});
        if (number >= 100) known.push_back({number, 'f'});
    }
    const auto found = std::ranges::find(known, name, &Arch::name);
    if (found != known.end()) return *found;
    names.clear();
    for (const Arch& arch : known) names.push_back(arch.name());
    throw unknown_name("arch", name, names, location);
}

}  // namespace miscue
