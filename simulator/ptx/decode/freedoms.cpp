#include "simulator/ptx/decode/freedoms.hpp"

#include <algorithm>
#include <unordered_set>

#include "simulator/ptx/decode/suffixes.hpp"

namespace miscue::simulator::ptx {
namespace {

class FreedomFinder {
public:
    void add_opcode(std::string_view opcode) {
        if (!seen_.insert(opcode).second) return;
        Suffixes suffixes;
        const std::string_view name = suffixes.reset(opcode);
        const auto is = [&](std::initializer_list<std::string_view> names) {
            return std::ranges::find(names, name) != names.end();
        };
        if (is({"ld", "st"})) {
            found_.order |= suffixes.take_any({"volatile", "relaxed", "acquire", "release"});
        }
        found_.hardware |=
            is({"activemask", "elect"}) || (is({"shfl", "vote"}) && !suffixes.take("sync"));
        if (is({"ld", "ldu", "st", "mov", "selp"}) ||
            !suffixes.take_any({"f32", "f64", "f16", "bf16", "f16x2", "bf16x2", "f32x2"})) {
            return;
        }
        found_.floats = true;
        found_.approximation |= suffixes.take_any({"approx", "full", "ftz"});
        const bool rounds = suffixes.take_any({"rn", "rz", "rm", "rp"});
        // No fused form clamps the product, so one that saturates must stay apart.
        multiplies_ |= name == "mul" && !rounds && !suffixes.take("sat");
        adds_ |= is({"add", "sub"}) && !rounds;
        // Inlining can bring any product and any sum together.
        found_.contraction |= is({"fma", "mad"}) || (multiplies_ && adds_);
    }

    void add_special_register(std::string_view name) {
        found_.clock |= name.starts_with("%clock") || name.starts_with("%globaltimer");
        found_.hardware |= name.ends_with("smid") || name.ends_with("warpid") || name == "%gridid";
    }

    /// Integer atomics of one kind give the same end result in any order.
    void add_atomic(const Atomic& atomic, const Atomic& first) {
        found_.order |= atomic.result_used || atomic.format != nullptr ||
                        atomic.operation >= AtomicOperation::exchange ||
                        atomic.operation != first.operation || atomic.is_signed != first.is_signed;
    }

    void add_routine(const Routine& routine) {
        found_.order |= routine.service != nullptr && routine.name == "malloc";
    }

    [[nodiscard]] const Freedoms& found() const { return found_; }

private:
    Freedoms found_;
    bool multiplies_ = false;
    bool adds_ = false;
    std::unordered_set<std::string_view> seen_;
};

}  // namespace

Freedoms find_freedoms(const Program& program, std::span<const Function* const> functions) {
    FreedomFinder finder;
    for (const Function* function : functions) {
        for (const Statement& statement : function->statements) finder.add_opcode(statement.opcode);
        for (const Term& term : function->terms) {
            if (term.kind != Term::Kind::special) continue;
            finder.add_special_register(program.tree->symbols[term.index].name);
        }
    }
    for (const Atomic& atomic : program.atomics) finder.add_atomic(atomic, program.atomics.front());
    for (const Routine& routine : program.routines) finder.add_routine(routine);
    return finder.found();
}

}  // namespace miscue::simulator::ptx
