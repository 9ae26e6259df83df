#include "simulator/ptx/simulate.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include <fmt/core.h>

#include "simulator/core/grid.hpp"
#include "simulator/ptx/decode/layout.hpp"
#include "simulator/ptx/execute/machine.hpp"
#include "simulator/ptx/link.hpp"

namespace miscue::simulator::ptx {

class Module {
public:
    explicit Module(std::string text)
        : text_(std::move(text)), tree_(parse_tree(text_)), programs_(tree_.symbols.size()) {}

    [[nodiscard]] const Tree& tree() const { return tree_; }

    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
        const auto found = tree_.symbols_by_name.find(name);
        if (found == tree_.symbols_by_name.end()) return std::nullopt;
        return found->second;
    }

    [[nodiscard]] std::optional<std::uint32_t> find_kernel(std::string_view name) const {
        const std::optional<std::uint32_t> symbol = find(name);
        const Function* function = symbol ? tree_.symbols[*symbol].function.get() : nullptr;
        return function != nullptr && function->is_kernel && function->has_body ? symbol
                                                                                : std::nullopt;
    }

    /// Decoded on first use.
    [[nodiscard]] const Program& program(std::uint32_t kernel, bool fuse) const {
        LazyProgram& lazy = programs_[kernel][fuse ? 1 : 0];
        const std::scoped_lock lock(lazy.mutex);
        if (!lazy.program)
            lazy.program = std::make_unique<Program>(link_program(tree_, kernel, fuse));
        return *lazy.program;
    }

private:
    struct LazyProgram {
        std::mutex mutex;
        std::unique_ptr<Program> program;
    };

    std::string text_;
    Tree tree_;
    mutable std::vector<std::array<LazyProgram, 2>> programs_;  ///< By symbol, then by `fuse`.
};

namespace {

void bind_arguments(const Function& kernel, const Launch& launch, Image& image) {
    if (launch.arguments.size() != kernel.parameter_count) {
        throw std::invalid_argument(fmt::format("`{}` takes {} arguments, not {}", kernel.name,
                                                kernel.parameter_count, launch.arguments.size()));
    }
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        Variable& parameter = image.variables[index];
        parameter.initial = launch.arguments[index];
        if (parameter.initial.size() == parameter.size) continue;
        throw std::invalid_argument(fmt::format("argument {} of `{}` must have {} bytes, not {}",
                                                index, kernel.name, parameter.size,
                                                parameter.initial.size()));
    }
}

void bind_symbol(const Module& module, const Symbol& given, Image& image) {
    const std::optional<std::uint32_t> index = module.find(given.name);
    const TreeSymbol* symbol = index ? &module.tree().symbols[*index] : nullptr;
    if (symbol == nullptr || !symbol->variable || symbol->address == 0) {
        throw std::invalid_argument(fmt::format("the module has no variable `{}`", given.name));
    }
    if (given.bytes.size() > symbol->variable->size) {
        throw std::invalid_argument(fmt::format("`{}` has {} bytes, not {}", given.name,
                                                symbol->variable->size, given.bytes.size()));
    }
    auto variable = std::ranges::find(image.variables, symbol->address, &Variable::address);
    if (variable == image.variables.end()) {
        // The kernel does not name it, but may be given its address.
        variable = image.variables.insert(variable, instantiate_variable(module.tree(), *symbol));
    }
    variable->initial.resize(std::max(variable->initial.size(), given.bytes.size()));
    std::ranges::copy(given.bytes, variable->initial.begin());
}

/// Why the launch cannot even start, if so.
std::optional<Stop> refuse_launch(const Function& kernel, const Program& program,
                                  const Dim3& block) {
    const std::string& unmodelled = program.routines.front().unmodelled;
    if (!unmodelled.empty()) return Stop{Ending::unsupported, {}, unmodelled + " is not modelled"};
    if (block.count() <= kernel.most_threads.value_or(block).count() &&
        block == kernel.required_threads.value_or(block)) {
        return std::nullopt;
    }
    return Stop{Ending::fault, cause::invalid_launch,
                fmt::format("the launch bounds of `{}` forbid a block of {} x {} x {}", kernel.name,
                            block.x, block.y, block.z)};
}

}  // namespace

std::shared_ptr<const Module> parse_module(std::string text) {
    return std::make_shared<const Module>(std::move(text));
}

std::string kernel_text(const Module& module, std::string_view kernel) {
    const std::optional<std::uint32_t> root = module.find_kernel(kernel);
    if (!root) return {};
    const Tree& tree = module.tree();
    std::string text = fmt::format(".address_size {}\n", tree.address_size);
    for (const std::uint32_t index : reachable_symbols(tree, *root)) {
        const TreeSymbol& symbol = tree.symbols[index];
        // The name is needed beside the text of an alias, or of a list of variables.
        text.append("// ").append(symbol.name).append("\n");
        if (symbol.function) text.append(symbol.function->text).append("\n");
        if (symbol.variable) text.append(symbol.variable->text).append("\n");
    }
    return text;
}

Simulation simulate(const Module& module, const Launch& launch, const Options& options) {
    const std::optional<std::uint32_t> root = module.find_kernel(launch.kernel);
    if (!root)
        throw std::invalid_argument(fmt::format("the module has no kernel `{}`", launch.kernel));
    const Function& kernel = *module.tree().symbols[*root].function;
    const Program& program = module.program(*root, options.variation.fuse);

    if (auto stop = refuse_launch(kernel, program, launch.block)) {
        return {{stop->ending, std::string(stop->cause), std::move(stop->message), launch.memory}};
    }
    Image image = program.image;
    bind_arguments(kernel, launch, image);
    for (const Symbol& symbol : launch.memory.symbols) bind_symbol(module, symbol, image);
    if (program.dynamic_shared) image.variables[*program.dynamic_shared].size = launch.shared_bytes;

    Machine machine(program, options);
    GridRun run = run_grid(launch, options, image, machine);
    return {std::move(run.outcome), run.thread_instructions};
}

}  // namespace miscue::simulator::ptx
