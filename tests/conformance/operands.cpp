#include "tests/conformance/operands.hpp"

#include <algorithm>

#include "base/support/memo.hpp"
#include "tests/simulator/math/awkward_values.hpp"

namespace miscue::conformance {
namespace {

namespace math = simulator::math;
using math::AwkwardValues;

/// A byte's register has 16 bits, and those above the byte must be ignored.
int generated_bits(Type type) {
    return type == Type::pred || info(type).elements > 1 ? info(type).element_bits()
                                                         : register_bits(type);
}

Column boundaries_of(Type type) {
    if (type == Type::pred) return {0, 1};
    return info(type).is_float() ? math::float_boundaries(info(type).format)
                                 : math::integer_boundaries(generated_bits(type));
}

/// A value for operand `earlier.size()`, often close to those before it.
std::uint64_t random_operand(AwkwardValues& random, const std::vector<Type>& types,
                             const Column& earlier) {
    const Type type = types[earlier.size()];
    if (type == Type::pred) return random.below(2);
    const bool like_earlier = !earlier.empty() && types.front() == type;
    if (!info(type).is_float()) {
        const int bits = generated_bits(type);
        return like_earlier && random.below(8) == 0 ? random.near(earlier[0], bits)
                                                    : random.integer(bits);
    }
    const math::Format format = info(type).format;
    if (!like_earlier || !format.has_infinity()) return random.floating(format);
    return earlier.size() == 1 ? random.partner(format, earlier[0])
                               : random.addend(format, earlier[0], earlier[1]);
}

/// One element of each operand, for every thread.
Columns elements_for(const std::vector<Type>& types, std::size_t threads, int element) {
    AwkwardValues random(element);
    Columns boundaries;
    for (const Type type : types) boundaries.push_back(boundaries_of(type));
    std::size_t pairs = 1;
    for (std::size_t index = 0; index < std::min<std::size_t>(types.size(), 2); ++index) {
        pairs *= boundaries[index].size();
    }
    // With a third operand to vary, the pairs come round again.
    const std::size_t at_boundaries = std::min(types.size() > 2 ? 2 * pairs : pairs, threads / 2);

    Columns columns(types.size());
    for (std::size_t thread = 0; thread < threads; ++thread) {
        Column values;
        std::size_t position = thread;
        for (const Column& choices : boundaries) {
            if (thread >= at_boundaries) {
                values.push_back(random_operand(random, types, values));
            } else {
                values.push_back(choices[values.size() < 2 ? position % choices.size()
                                                           : random.below(choices.size())]);
                position /= choices.size();
            }
            columns[values.size() - 1].push_back(values.back());
        }
    }
    return columns;
}

Columns generate_operands(const std::vector<Type>& types, std::size_t threads) {
    Columns columns = elements_for(types, threads, 0);
    const Columns high = elements_for(types, threads, 1);
    for (std::size_t index = 0; index < types.size(); ++index) {
        const TypeInfo& type = info(types[index]);
        if (type.elements == 1) continue;
        // Backwards, so that a boundary value meets a random one in the other element.
        for (std::size_t thread = 0; thread < threads; ++thread) {
            columns[index][thread] |= high[index][threads - 1 - thread] << type.element_bits();
        }
    }
    return columns;
}

}  // namespace

const Columns& operands_for(const std::vector<Type>& types, std::size_t threads) {
    static Memo<std::pair<std::vector<Type>, std::size_t>, Columns> generated;
    return generated.get({types, threads}, [&] { return generate_operands(types, threads); });
}

}  // namespace miscue::conformance
