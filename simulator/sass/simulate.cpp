#include "simulator/sass/simulate.hpp"

namespace miscue::simulator::sass {

class Module {};

bool is_modelled(int arch) {
    return arch >= 75 && arch <= 90;
}

bool is_checked_against_hardware(int arch) {
    return arch == 90;
}

std::shared_ptr<const Module> load_module(std::string_view /*cubin*/, std::string /*listing*/) {
    return std::make_shared<Module>();
}

Simulation simulate(const Module& /*module*/, const Launch& launch, const Setup& /*setup*/) {
    return {{Ending::unsupported, {}, "machine code is not modelled", launch.memory}};
}

}  // namespace miscue::simulator::sass
