// The suffixes and operands that the memory instructions have in common.
#pragma once

#include <optional>

#include "simulator/ptx/decode/decoder.hpp"
#include "simulator/ptx/execute/machine.hpp"

namespace miscue::simulator::ptx {

/// Generic if the opcode names none.
Space take_space(Suffixes& suffixes);
std::optional<Scope> take_scope(Suffixes& suffixes);
std::optional<Order> take_order(Suffixes& suffixes);
/// 1 if the opcode is no vector's.
unsigned take_vector_length(Suffixes& suffixes);
/// Takes the hints that only steer caches. Gives 1 if one of them adds an operand, else 0.
unsigned take_cache_hints(Suffixes& suffixes);

/// The bytes of `length` values, if an access can have that many.
std::uint8_t access_size(const DataType& type, unsigned length);

/// Emits an op whose last source is the base of `address`.
Op& emit_access(Decoder& decoder, Handler handler, const Access& access,
                const AddressOperand& address, Operands results, std::vector<Operand> sources = {});

/// For the handler of such an op.
inline Addresses addresses_of(const Op& op, const Machine& machine) {
    const Operand& base = machine.sources(op).back();
    machine.use(op, base, "an address");
    return {machine.wides(base), op.detail};
}

}  // namespace miscue::simulator::ptx
