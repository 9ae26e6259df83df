#include "simulator/runtime/modules.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>

#include "simulator/runtime/fatbin.hpp"
#include "simulator/runtime/status.hpp"

namespace miscue::simulator::runtime {

Module& Modules::add(const void* fatbin_wrapper) {
    const std::optional<std::string_view> fatbin = wrapped_fatbin(fatbin_wrapper);
    if (!fatbin) throw Uncovered{"with device code in an unknown format"};
    modules_.push_back({.fatbin = *fatbin});
    return modules_.back();
}

void Modules::add_kernel(Module& module, const void* host_function, const char* name) {
    // Files that instantiate the same template share its host function. The first one serves.
    kernels_.try_emplace(host_function, Kernel{&module, name});
}

void Modules::add_variable(Module& module, const void* host_shadow, const char* name) {
    shadows_.try_emplace(host_shadow, Shadow{&module, name});
}

void Modules::load(Module& module) {
    if (module.loaded) return;
    module.loaded = supervisor_.ask<ModuleReply>(ModuleRequest{std::string(module.fatbin)});
    for (const VariableInfo& variable : module.loaded->info.variables) {
        module.variables[variable.name] =
            &memory_.add_variable(variable, '`' + source_name(variable.name) + '`',
                                  module.managed_pointers.contains(variable.name));
    }
    for (const auto& [name, pointer] : module.managed_pointers) {
        const auto variable = module.variables.find(name);
        if (variable == module.variables.end()) {
            throw Uncovered{"with `" + source_name(name) + "`, which the device code lacks"};
        }
        *pointer = variable->second->data();
    }
}

Kernel* Modules::find_kernel(const void* host_function) {
    const auto found = kernels_.find(host_function);
    if (found == kernels_.end()) return nullptr;
    Kernel& kernel = found->second;
    if (kernel.info == nullptr) {
        load(*kernel.module);
        const std::vector<KernelInfo>& infos = kernel.module->loaded->info.kernels;
        const auto info = std::ranges::find(infos, kernel.name, &KernelInfo::name);
        if (info == infos.end()) {
            throw Uncovered{"with `" + source_name(kernel.name) + "`, which the device code lacks"};
        }
        kernel.info = &*info;
    }
    return &kernel;
}

Block* Modules::find_variable(const void* symbol) {
    const auto found = shadows_.find(symbol);
    if (found == shadows_.end()) {
        // A managed variable has no shadow: host code names the variable itself.
        Block* block = memory_.find(address_of(symbol));
        const bool is_named = block != nullptr && block->kind == BlockKind::managed_variable &&
                              block->data() == symbol;
        return is_named ? block : nullptr;
    }
    const auto& [module, name] = found->second;
    load(*module);
    const auto variable = module->variables.find(name);
    if (variable == module->variables.end()) {
        throw Uncovered{"with `" + source_name(name) + "`, which the device code lacks"};
    }
    return variable->second;
}

void Modules::reset() {
    for (auto& [function, kernel] : kernels_) kernel = {kernel.module, kernel.name};
    for (const Module& module : modules_) {
        if (!module.loaded) continue;
        for (const VariableInfo& variable : module.loaded->info.variables) {
            Block& block = *module.variables.at(variable.name);
            block.fill(0, 0, block.size);
            block.write(0, variable.initial.data(), variable.initial.size());
        }
    }
}

std::string source_name(const std::string& mangled) {
    char* text = mangled.starts_with("_Z")
                     ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr)
                     : nullptr;
    if (text == nullptr) return mangled;
    std::string name = text;
    std::free(text);
    if (name.starts_with("void ")) name.erase(0, 5);
    if (name.ends_with(')')) {
        for (int depth = 0; !name.empty();) {
            depth += static_cast<int>(name.back() == ')') - static_cast<int>(name.back() == '(');
            name.pop_back();
            if (depth == 0) break;
        }
    }
    return name;
}

}  // namespace miscue::simulator::runtime
