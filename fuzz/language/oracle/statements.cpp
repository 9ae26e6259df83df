#include <algorithm>
#include <numeric>

#include "fuzz/language/oracle/machine.hpp"

namespace miscue::fuzz {
namespace {

constexpr unsigned turn_limit = 70;

void rejoin(std::vector<std::uint16_t>& threads, const std::vector<std::uint16_t>& more) {
    threads.insert(threads.end(), more.begin(), more.end());
}

}  // namespace

Evaluation evaluate_program(const Tree& tree, Repairs* repairs,
                            std::map<std::uint32_t, Observed>* observed) {
    try {
        return {.refusal = {}, .cells = LockStep(tree, repairs, observed).run()};
    } catch (const Refusal& refusal) {
        return {.refusal = refusal.reason, .cells = {}};
    }
}

FinalCells LockStep::run() {
    if (tree_.threads > max_threads) throw Refusal{"too-many-threads"};
    if (repairs_ != nullptr) repairs_->given_up.resize(tree_.threads);
    Threads threads(tree_.threads);
    std::iota(threads.begin(), threads.end(), 0);
    function_ = tree_.functions.data();
    execute(function_->body, threads);
    return memory_.take_cells();
}

void LockStep::execute(const Node& node, Threads& threads) {
    if (threads.empty()) return;
    count_step();
    switch (node.kind) {
        case Kind::block:
            for (const Node& statement : node.kids) execute(statement, threads);
            break;
        case Kind::declare:
            if (node.kids.empty()) {
                for (const auto thread : threads) memory_.forget(node.ref, thread);
            } else {
                initialise(node.ref, 0, 0, node.kids[0], threads);
            }
            break;
        case Kind::assign: {
            Values places;
            locate(node.kids[0], threads, places);
            assign(places, tree_.field_bits(node.kids[0]), node.kids[1], threads);
            break;
        }
        case Kind::copy: copy_bytes(node, threads); break;
        case Kind::atomic: update_atomically(node, threads); break;
        case Kind::barrier: synchronise(static_cast<Reach>(node.style), threads); break;
        case Kind::call: call(node, threads); break;
        case Kind::branch: {
            Threads others = split(node.kids[0], threads);
            execute(node.kids[1], threads);
            execute(node.kids[2], others);
            rejoin(threads, others);
            break;
        }
        case Kind::choice: choose_arm(node, threads); break;
        case Kind::loop: repeat(node, threads); break;
        case Kind::leave: rejoin(left_, std::exchange(threads, {})); break;
        case Kind::next_turn: rejoin(continued_, std::exchange(threads, {})); break;
        case Kind::give_back:
            if (function_->result) initialise(*function_->result, 0, 0, node.kids[0], threads);
            threads.clear();
            break;
        default: throw Refusal{"not-a-statement"};
    }
}

void LockStep::initialise(VariableId variable, unsigned cell, unsigned bits, const Node& value,
                          const Threads& threads) {
    if (value.kind != Kind::list) {
        Values places;
        const Bits place =
            bits_of({static_cast<std::uint16_t>(variable), static_cast<std::uint16_t>(cell), 1, 0});
        for (const auto thread : threads) places[thread] = place;
        assign(places, bits, value, threads);
        return;
    }
    if (value.kids.empty()) {
        for (const auto thread : threads) {
            for (unsigned i = 0; i < cells_of(value); ++i) {
                memory_.store(variable, cell + i, thread, 0);
            }
        }
    }
    const auto& fields = tree_.shapes[value.shape].fields;
    for (std::size_t i = 0; i < value.kids.size(); ++i) {
        initialise(variable, cell, fields.empty() ? 0 : fields[i].bits, value.kids[i], threads);
        cell += cells_of(value.kids[i]);
    }
}

void LockStep::assign(const Values& places, unsigned bits, const Node& value,
                      const Threads& threads) {
    Values values;
    evaluate(value, threads, values);
    const Form form = tree_.shapes[value.shape].form;
    if (form == Form::scalar || form == Form::pointer) {
        for (const auto thread : threads) {
            const Reference to = reference_in(places[thread]);
            const Bits own = values[thread];
            memory_.store(to.variable, to.cell(1), thread,
                          bits == 0 ? own : fit_field(value.type(), bits, own));
        }
        return;
    }
    const unsigned cells = cells_of(value);
    for (const auto thread : threads) {
        const Reference to = reference_in(places[thread]);
        const Reference from = reference_in(values[thread]);
        for (unsigned i = 0; i < cells; ++i) {
            memory_.store(to.variable, to.cell(cells) + i, thread,
                          memory_.load(from.variable, from.cell(cells) + i, thread));
        }
    }
}

void LockStep::copy_bytes(const Node& node, const Threads& threads) {
    Values targets;
    Values sources;
    locate(node.kids[0], threads, targets);
    locate(node.kids[1], threads, sources);
    const Type to_type = tree_.shapes.flat_type(node.kids[0].shape);
    const Type from_type = tree_.shapes.flat_type(node.kids[1].shape);
    const unsigned to_cells = cells_of(node.kids[0]);
    const unsigned from_cells = cells_of(node.kids[1]);
    const unsigned to_size = size_of(to_type);
    const unsigned from_size = size_of(from_type);
    const unsigned size = std::min(to_cells * to_size, from_cells * from_size);
    if (size % to_size != 0) throw Refusal{"partial-copy"};
    for (const auto thread : threads) {
        const Reference to = reference_in(targets[thread]);
        const Reference from = reference_in(sources[thread]);
        if (to.variable == from.variable) throw Refusal{"overlapping-copy"};
        Bits source = 0;
        Bits target = 0;
        for (unsigned byte = 0; byte < size; ++byte) {
            if (byte % from_size == 0) {
                source =
                    memory_.load(from.variable, from.cell(from_cells) + byte / from_size, thread);
                const bool shows_nan = from_type != to_type && is_nan(from_type, source);
                if (shows_nan && (repairs_ == nullptr || !give_up({thread}, repairs_->at_most))) {
                    throw Refusal{"nan-bits"};
                }
            }
            target |= (source >> (byte % from_size * 8) & 0xFF) << (byte % to_size * 8);
            if ((byte + 1) % to_size != 0) continue;
            memory_.store(to.variable, to.cell(to_cells) + byte / to_size, thread,
                          std::exchange(target, 0));
        }
    }
}

void LockStep::choose_arm(const Node& node, Threads& threads) {
    Values selector;
    evaluate(node.kids[0], threads, selector);
    // The selector's slot stands for no arm at all.
    std::vector<Threads> entering(node.kids.size());
    for (const auto thread : threads) {
        std::size_t entry = 0;
        for (std::size_t i = 1; i < node.kids.size(); ++i) {
            const Node& arm = node.kids[i];
            if (arm.style != 0 ? entry == 0 : arm.bits == selector[thread]) entry = i;
        }
        entering[entry].push_back(thread);
    }
    Threads outer = std::exchange(left_, std::move(entering[0]));
    threads.clear();
    for (std::size_t i = 1; i < node.kids.size(); ++i) {
        rejoin(threads, entering[i]);
        execute(node.kids[i].kids[0], threads);
    }
    rejoin(threads, std::exchange(left_, std::move(outer)));
}

void LockStep::repeat(const Node& node, Threads& threads) {
    execute(node.kids[0], threads);
    Threads outer_left = std::exchange(left_, {});
    Threads outer_continued = std::exchange(continued_, {});
    const bool tests_last = static_cast<LoopStyle>(node.style) == LoopStyle::do_loop;
    for (unsigned turn = 0; !threads.empty(); ++turn) {
        if (turn > turn_limit) {
            if (repairs_ != nullptr && give_up(threads, repairs_->at_most)) break;
            throw Refusal{"too-long"};
        }
        if (turn > 0 || !tests_last) rejoin(left_, split(node.kids[1], threads));
        execute(node.kids[3], threads);
        rejoin(threads, std::exchange(continued_, {}));
        execute(node.kids[2], threads);
    }
    rejoin(threads, std::exchange(left_, std::move(outer_left)));
    continued_ = std::move(outer_continued);
}

void LockStep::call(const Node& node, const Threads& threads) {
    const Function& callee = tree_.functions[node.ref];
    for (std::size_t i = 0; i < node.kids.size(); ++i) {
        initialise(callee.parameters[i], 0, 0, node.kids[i], threads);
    }
    Threads running = threads;
    const Function* caller = std::exchange(function_, &callee);
    execute(callee.body, running);
    function_ = caller;
    if (callee.result && !running.empty()) throw Refusal{"missing-return"};
}

}  // namespace miscue::fuzz
