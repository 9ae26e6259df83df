// struct_split: thread i takes one member of one record, and stores a function of it.
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "reference/arithmetic.hpp"
#include "reference/array.hpp"
#include "reference/families.hpp"

namespace miscue::reference {
namespace {

enum class Condition { thread, data, warp, block, argument };
enum class MemberArithmetic { copy, negate, abs, max, distance, mul_add, mul_sub, divide, excess };
enum class ReadBack { direct, own, spare };

/// A scalar within a member: `width` bits, from bit `shift` of the value at `offset`.
struct Leaf {
    Field stored;
    std::size_t offset;
    std::size_t width;
    std::size_t shift;

    explicit Leaf(const Parameters& leaf)
        : stored{leaf.text("name"), 0, leaf.scalar("type")},
          offset(leaf.number_or("offset", 0)),
          width(leaf.number_or("bits", 8 * size_of(stored.type))),
          shift(leaf.number_or("shift", 0)) {
        stored.offset = leaf.number_or("result_offset", offset);
        if (width == 0 || shift + width > 8 * size_of(stored.type)) {
            Parameters::refuse("bits", "must lie within the type");
        }
    }

    /// What the leaf reads as, once `bits` have been assigned to it.
    [[nodiscard]] Number holding(std::uint64_t bits) const {
        return Number::from_bits(stored.type,
                                 extend_bits(bits, width, is_signed_integer(stored.type)));
    }

    [[nodiscard]] Number read(const Bytes& bytes, std::size_t member) const {
        return holding(load(bytes, member + offset, stored.type).bits >> shift);
    }

    void write(Bytes& bytes, std::size_t member, std::uint64_t bits) const {
        const std::uint64_t others =
            load(bytes, member + offset, stored.type).bits & ~(low_bits(width) << shift);
        store(bytes, member + offset, {stored.type, others | bits << shift});
    }
};

/// The records, and the member that each thread takes from them.
struct Selection {
    struct Pick {
        std::size_t record;
        std::size_t member;
    };

    std::vector<Leaf> leaves;
    std::vector<std::size_t> member_offsets;
    std::size_t record_size = 0;
    Bytes records;
    std::vector<Pick> picks;

    [[nodiscard]] std::size_t start_of(Pick pick) const {
        return pick.record * record_size + member_offsets.at(pick.member);
    }

    [[nodiscard]] std::string describe(std::size_t thread) const {
        const Pick pick = picks.at(thread);
        std::string text = fmt::format("{} of records[{}] =", pick.member, pick.record);
        for (std::size_t member = 0; member < member_offsets.size(); ++member) {
            std::string values;
            for (const Leaf& leaf : leaves) {
                if (!values.empty()) values += ", ";
                values += leaf.read(records, start_of({pick.record, member})).text();
            }
            text += fmt::format(" ({})", values);
        }
        return text;
    }
};

FloatRange floats_for(MemberArithmetic arithmetic) {
    switch (arithmetic) {
        case MemberArithmetic::copy:
        case MemberArithmetic::negate:
        case MemberArithmetic::abs: return FloatRange::any;
        case MemberArithmetic::divide: return FloatRange::divisor;
        default: return FloatRange::moderate;
    }
}

/// Padding is random too, so that a load from the wrong offset shows.
void draw_records(Selection& selection, std::size_t count, FloatRange range, Random& random) {
    selection.records = random.bytes(count * selection.record_size);
    for (std::size_t record = 0; record < count; ++record) {
        for (std::size_t member = 0; member < selection.member_offsets.size(); ++member) {
            for (const Leaf& leaf : selection.leaves) {
                // A lone record has no boundary values: two equal members would hide a wrong pick.
                const Scalar type = leaf.stored.type;
                const std::uint64_t bits = count == 1       ? random.ordinary(type).bits
                                           : is_float(type) ? random.mixed(type, range).bits
                                                            : random.integer_bits(leaf.width);
                leaf.write(selection.records, selection.start_of({record, member}),
                           bits & low_bits(leaf.width));
            }
        }
    }
}

/// Then `x - last` can overflow only where `x < last`, and there the kernel does not compute it.
void clear_signs_of_last_members(Selection& selection, std::size_t count) {
    for (std::size_t record = 0; record < count; ++record) {
        const std::size_t last = selection.start_of({record, selection.member_offsets.size() - 1});
        for (const Leaf& leaf : selection.leaves) {
            if (!is_signed_integer(leaf.stored.type)) continue;
            const std::uint64_t bits = leaf.read(selection.records, last).bits;
            leaf.write(selection.records, last, bits & low_bits(leaf.width) >> 1);
        }
    }
}

Bounded compute_leaf(MemberArithmetic arithmetic, Number x, Number last, FloatMode mode) {
    switch (arithmetic) {
        case MemberArithmetic::copy: break;
        case MemberArithmetic::negate: return sign_change(negated(x), mode);
        case MemberArithmetic::abs: return sign_change(absolute(x), mode);
        case MemberArithmetic::max: return {x < last ? last : x};
        case MemberArithmetic::distance: return {distance(x, last)};
        case MemberArithmetic::mul_add: return multiply_add(x, last, whole(x.type, 5), mode);
        case MemberArithmetic::mul_sub: return multiply_add(x, last, negated(x), mode);
        case MemberArithmetic::divide:
            return quotient(x, is_float(x.type) ? last : whole(x.type, 7), mode);
        case MemberArithmetic::excess: return {x < last ? whole(x.type, 0) : distance(x, last)};
    }
    return {x};
}

/// Fills in the picks, and returns the `choices` input if the condition has one.
std::vector<Input> pick_members(Selection& selection, const Parameters& parameters,
                                Random& random) {
    const auto condition =
        parameters.one_of<Condition>("condition", {{"thread", Condition::thread},
                                                   {"data", Condition::data},
                                                   {"warp", Condition::warp},
                                                   {"block", Condition::block},
                                                   {"argument", Condition::argument}});
    const std::size_t block = parameters.count("block");
    const std::size_t threads = parameters.count("blocks") * block;
    const std::size_t records = parameters.count("records");
    const bool reversed = parameters.flag("reversed");
    const std::size_t members = selection.member_offsets.size();
    const Array choices = Array::indices(threads, members, random);
    const std::size_t argument = parameters.number_or("which", 0);

    for (std::size_t i = 0; i < threads; ++i) {
        const std::size_t in_block = i % block;
        std::size_t member = argument;
        if (condition == Condition::thread) member = in_block % members;
        if (condition == Condition::data) member = choices.bytes[i];
        if (condition == Condition::warp) member = i / 32 % members;
        if (condition == Condition::block) member = i / block;
        const std::size_t record = reversed ? mirrored_in_block(i, block) : i;
        selection.picks.push_back({record % records, member});
    }
    if (condition != Condition::data) return {};
    return {{"choices", choices.bytes}};
}

/// A result for each thread, with nothing stored yet.
Output untouched_results(std::string name, const Selection& selection, std::size_t result_size) {
    Output out{.name = std::move(name), .record_size = result_size};
    for (const Leaf& leaf : selection.leaves) out.fields.push_back(leaf.stored);
    out.initial.assign(selection.picks.size() * result_size, poison);
    out.expected = out.initial;
    return out;
}

Output stored_members(const Selection& selection, std::size_t result_size,
                      MemberArithmetic arithmetic, FloatMode mode) {
    Output out = untouched_results("out", selection, result_size);
    for (std::size_t i = 0; i < selection.picks.size(); ++i) {
        const Selection::Pick pick = selection.picks[i];
        const std::size_t chosen = selection.start_of(pick);
        const std::size_t last =
            selection.start_of({pick.record, selection.member_offsets.size() - 1});
        for (const Leaf& leaf : selection.leaves) {
            const Bounded result = compute_leaf(arithmetic, leaf.read(selection.records, chosen),
                                                leaf.read(selection.records, last), mode);
            store(out.expected, i * result_size + leaf.stored.offset,
                  leaf.holding(result.value.bits));
            out.bounds.push_back(result.bound);
        }
    }
    drop_zero_bounds(out);
    return out;
}

/// Two locals start as members 0 and 1. Bit 0 of a thread's pick sends member 2 to the first local
/// instead of `out`, and bit 1 makes a pointer read `out` instead of a local.
std::vector<Output> redirected_members(const Selection& selection, std::size_t result_size,
                                       ReadBack read) {
    Output out = untouched_results("out", selection, result_size);
    Output seen = untouched_results("seen", selection, result_size);
    for (std::size_t i = 0; i < selection.picks.size(); ++i) {
        const std::size_t record = selection.picks[i].record;
        const std::size_t which = selection.picks[i].member;
        for (const Leaf& leaf : selection.leaves) {
            const auto member = [&](std::size_t k) {
                return leaf.read(selection.records, selection.start_of({record, k}));
            };
            const std::size_t at = i * result_size + leaf.stored.offset;
            Number own = member(0);
            Number global = load(out.initial, at, leaf.stored.type);
            ((which & 1) != 0 ? own : global) = member(2);
            const Number local = read == ReadBack::spare ? member(1) : own;
            store(out.expected, at, global);
            store(seen.expected, at, read != ReadBack::direct && (which & 2) != 0 ? global : local);
        }
    }
    return {std::move(out), std::move(seen)};
}

}  // namespace

Workload struct_split_workload(const Parameters& parameters, Random& random, FloatMode mode) {
    const auto arithmetic =
        parameters.one_of<MemberArithmetic>("arithmetic", {{"copy", MemberArithmetic::copy},
                                                           {"negate", MemberArithmetic::negate},
                                                           {"abs", MemberArithmetic::abs},
                                                           {"max", MemberArithmetic::max},
                                                           {"distance", MemberArithmetic::distance},
                                                           {"mul_add", MemberArithmetic::mul_add},
                                                           {"mul_sub", MemberArithmetic::mul_sub},
                                                           {"divide", MemberArithmetic::divide},
                                                           {"excess", MemberArithmetic::excess},
                                                           {"surplus", MemberArithmetic::excess}});
    const auto selection = std::make_shared<Selection>();
    for (const Parameters& leaf : parameters.objects("leaves")) {
        selection->leaves.emplace_back(leaf);
    }
    selection->member_offsets = parameters.numbers("member_offsets");
    selection->record_size = parameters.count("record_size");
    draw_records(*selection, parameters.count("records"), floats_for(arithmetic), random);
    if (arithmetic == MemberArithmetic::excess) {
        clear_signs_of_last_members(*selection, parameters.count("records"));
    }

    Workload workload{.inputs = pick_members(*selection, parameters, random)};
    workload.inputs.push_back({"records", selection->records});
    const std::size_t result_size = parameters.count("result_size");
    const bool redirects = parameters.has("read");
    if (redirects) {
        const auto read = parameters.one_of<ReadBack>(
            "read",
            {{"direct", ReadBack::direct}, {"own", ReadBack::own}, {"spare", ReadBack::spare}});
        workload.outputs = redirected_members(*selection, result_size, read);
    } else {
        workload.outputs.push_back(stored_members(*selection, result_size, arithmetic, mode));
    }
    for (Output& out : workload.outputs) {
        out.explain = [selection, lead = redirects ? "which =" : "member"](std::size_t thread) {
            return fmt::format("{} {}", lead, selection->describe(thread));
        };
    }
    return workload;
}

}  // namespace miscue::reference
