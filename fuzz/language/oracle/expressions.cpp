#include <algorithm>

#include "fuzz/language/oracle/machine.hpp"

namespace miscue::fuzz {
namespace {

constexpr std::size_t step_limit = 12000;
constexpr std::size_t max_operands = 8;

}  // namespace

void LockStep::count_step() {
    if (++steps_ > step_limit) throw Refusal{"too-long"};
}

void LockStep::evaluate(const Node& node, const Threads& threads, Values& out) {
    if (threads.empty()) return;
    count_step();
    switch (node.kind) {
        case Kind::constant:
            for (const auto thread : threads) out[thread] = node.bits;
            return;
        case Kind::thread:
            for (const auto thread : threads) out[thread] = thread;
            break;
        case Kind::operation: compute(node, threads, out); break;
        case Kind::select: {
            Threads taken = threads;
            const Threads others = split(node.kids[0], taken);
            evaluate(node.kids[1], taken, out);
            evaluate(node.kids[2], others, out);
            break;
        }
        case Kind::both:
        case Kind::either: {
            evaluate(node.kids[0], threads, out);
            Threads undecided;
            for (const auto thread : threads) {
                if ((out[thread] != 0) == (node.kind == Kind::both)) undecided.push_back(thread);
            }
            evaluate(node.kids[1], undecided, out);
            break;
        }
        case Kind::address: locate(node.kids[0], threads, out, true); break;
        case Kind::differ: {
            Values other;
            evaluate(node.kids[0], threads, out);
            evaluate(node.kids[1], threads, other);
            for (const auto thread : threads) {
                const Reference a = reference_in(out[thread]);
                const Reference b = reference_in(other[thread]);
                if (a.variable != b.variable || a.first != b.first) {
                    throw Refusal{"unrelated-pointers"};
                }
                out[thread] = a.index != b.index ? 1 : 0;
            }
            break;
        }
        case Kind::call:
            call(node, threads);
            load(tree_.read(*tree_.functions[node.ref].result), threads, out);
            break;
        case Kind::collective: cooperate(node, threads, out); break;
        default: load(node, threads, out);
    }
    if (observed_ != nullptr && is_scalar(node.shape)) observe(node, threads, out);
}

void LockStep::load(const Node& place, const Threads& threads, Values& out) {
    const Form form = tree_.shapes[place.shape].form;
    if (form != Form::scalar && form != Form::pointer) {
        locate(place, threads, out);
    } else if (place.kind == Kind::variable) {
        for (const auto thread : threads) out[thread] = memory_.load(place.ref, 0, thread);
    } else {
        locate(place, threads, out);
        for (const auto thread : threads) {
            const Reference from = reference_in(out[thread]);
            out[thread] = memory_.load(from.variable, from.cell(1), thread);
        }
    }
}

void LockStep::locate(const Node& place, const Threads& threads, Values& out, bool may_be_end) {
    if (place.kind == Kind::variable) {
        const Bits whole = bits_of({.variable = static_cast<std::uint16_t>(place.ref)});
        for (const auto thread : threads) out[thread] = whole;
        return;
    }
    const Node& base = place.kids[0];
    evaluate(base, threads, out);
    if (place.kind != Kind::pointee) {
        const bool is_member = place.kind == Kind::member;
        const unsigned offset = is_member ? tree_.shapes.first_cell(base.shape, place.ref) : 0;
        const auto count =
            static_cast<std::uint16_t>(is_member ? 1 : tree_.shapes[base.shape].count);
        const unsigned cells = cells_of(base);
        for (const auto thread : threads) {
            const Reference whole = reference_in(out[thread]);
            const auto first = static_cast<std::uint16_t>(whole.cell(cells) + offset);
            out[thread] = bits_of({whole.variable, first, count, 0});
        }
        if (is_member) return;
    }
    Values indices;
    evaluate(place.kids[1], threads, indices);
    const Type index_type = place.kids[1].type();
    for (const auto thread : threads) {
        Reference to = reference_in(out[thread]);
        const std::int64_t step = extended(index_type, indices[thread]);
        const std::int64_t lowest = is_signed(index_type) ? -to.index : 0;
        if (step < lowest || step > to.count - to.index - (may_be_end ? 0 : 1)) {
            throw Refusal{"out-of-bounds"};
        }
        to.index = static_cast<std::uint16_t>(to.index + step);
        out[thread] = bits_of(to);
    }
}

void LockStep::compute(const Node& node, const Threads& threads, Values& out) {
    const std::size_t count = node.kids.size();
    std::array<Values, max_operands> operands;
    for (std::size_t i = 0; i < count; ++i) evaluate(node.kids[i], threads, operands.at(i));
    Threads offenders;
    std::array<Bits, max_operands> own{};
    for (const auto thread : threads) {
        for (std::size_t i = 0; i < count; ++i) own[i] = operands[i][thread];
        const std::optional<Bits> result = node.operation->evaluate(own.data());
        out[thread] = result.value_or(0);
        if (!result) offenders.push_back(thread);
    }
    if (offenders.empty()) return;
    if (repairs_ == nullptr) throw Refusal{"undefined-operation"};
    const Operation* total = mend(node, offenders);
    if (total == nullptr) return;
    for (const auto thread : offenders) {
        for (std::size_t i = 0; i < count; ++i) own[i] = operands[i][thread];
        const std::optional<Bits> result = total->evaluate(own.data());
        out[thread] = result.value_or(0);
        if (!result && !repairs_->given_up[thread]) repairs_->changes[node.id] = nullptr;
    }
}

const Operation* LockStep::mend(const Node& node, const Threads& offenders) {
    if (const auto known = repairs_->changes.find(node.id); known != repairs_->changes.end()) {
        return known->second;
    }
    const std::string& name = node.operation->total_form;
    const Operation* total = tree_.request.without.contains(name) ? nullptr : find_operation(name);
    if (!give_up(offenders, total != nullptr ? repairs_->to_keep_partial : repairs_->at_most)) {
        repairs_->changes[node.id] = total;
    }
    return total;
}

bool LockStep::give_up(const Threads& offenders, std::size_t limit) {
    const auto more = static_cast<std::size_t>(
        std::ranges::count_if(offenders, [&](auto thread) { return !repairs_->given_up[thread]; }));
    if (more != 0 && repairs_->given_up_count + more > limit) return false;
    repairs_->given_up_count += more;
    for (const auto thread : offenders) repairs_->given_up[thread] = true;
    return true;
}

LockStep::Threads LockStep::split(const Node& condition, Threads& threads) {
    Values holds;
    evaluate(condition, threads, holds);
    Threads others;
    others.reserve(threads.size());
    std::size_t kept = 0;
    for (const auto thread : threads) {
        if (holds[thread] != 0) {
            threads[kept++] = thread;
        } else {
            others.push_back(thread);
        }
    }
    threads.resize(kept);
    return others;
}

void LockStep::observe(const Node& node, const Threads& threads, const Values& values) {
    Observed& record = (*observed_)[node.id];
    record.seen.resize(tree_.threads);
    record.first.resize(tree_.threads);
    record.last.resize(tree_.threads);
    for (const auto thread : threads) {
        if (!record.seen[thread]) record.first[thread] = values[thread];
        record.seen[thread] = true;
        record.last[thread] = values[thread];
    }
}

}  // namespace miscue::fuzz
