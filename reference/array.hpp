// A buffer of scalars, and its forms as an input and as an output.
#pragma once

#include <cstddef>
#include <string>

#include "reference/number.hpp"
#include "reference/random.hpp"
#include "reference/workload.hpp"

namespace miscue::reference {

struct Array {
    Scalar type = Scalar::u8;
    Bytes bytes;

    /// Every byte is `poison`.
    static Array poisoned(Scalar type, std::size_t count);
    static Array filled(Number value, std::size_t count);
    /// Drawn by `Random::mixed`.
    static Array drawn(Scalar type, std::size_t count, FloatRange range, Random& random);
    /// Bytes from 0 up to, but not including, `limit`.
    static Array indices(std::size_t count, std::size_t limit, Random& random);

    [[nodiscard]] std::size_t size() const { return bytes.size() / size_of(type); }
    [[nodiscard]] Number get(std::size_t i) const { return load(bytes, i * size_of(type), type); }
    void set(std::size_t i, Number value) { store(bytes, i * size_of(type), value); }

    /// Such as `7` for one element, and `{7, -1}` for more.
    [[nodiscard]] std::string text(std::size_t first, std::size_t count) const;
};

/// An output that starts as poison. Each record is a scalar, or a vector of up to 4 `components`.
Output make_output(std::string name, Array expected, std::size_t components = 1);

/// Empties `bounds` if all are zero, so that the output is plainly bit for bit.
void drop_zero_bounds(Output& output);

/// The thread whose shared slot thread `i` reads: the last of its block for the first, and so on.
constexpr std::size_t mirrored_in_block(std::size_t i, std::size_t block) {
    return i / block * block + (block - 1 - i % block);
}

}  // namespace miscue::reference
