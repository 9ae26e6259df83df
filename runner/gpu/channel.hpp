// The messages between the runner and a GPU worker. Both ends are the same program, so the format
// has no version.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "base/launch/launch.hpp"
#include "base/support/descriptor.hpp"
#include "base/support/interrupt.hpp"

namespace miscue::gpu {

struct Device {
    std::string name;
    int capability = 0;  ///< 90 for 9.0.
};

/// The worker's first message.
struct Greeting {
    std::string problem;     ///< Why there is no device, or why some are left out.
    int driver_version = 0;  ///< The newest CUDA that the driver supports: 13000 for 13.0.
    std::vector<Device> devices;
};

struct Request {
    std::uint32_t device = 0;  ///< The same in all of one worker's requests.
    std::uint64_t image = 0;
    std::string cubin;  ///< Empty if the worker has this image loaded.
    std::uint64_t image_to_unload = 0;
    Launch launch;
};

/// A request gets two replies. The first says that the set-up is done, and starts the clock.
struct Reply {
    std::string setup_error;
    Outcome outcome;
};

/// Calls `visit` with the members of a message or of a part of one.
template <typename Record, typename Visit>
void visit_members(Record& r, Visit&& visit) {
    using Type = std::remove_const_t<Record>;
    if constexpr (std::is_same_v<Type, Device>) {
        visit(r.name, r.capability);
    } else if constexpr (std::is_same_v<Type, Greeting>) {
        visit(r.problem, r.driver_version, r.devices);
    } else if constexpr (std::is_same_v<Type, Request>) {
        visit(r.device, r.image, r.cubin, r.image_to_unload, r.launch);
    } else if constexpr (std::is_same_v<Type, Reply>) {
        visit(r.setup_error, r.outcome);
    } else if constexpr (std::is_same_v<Type, Launch>) {
        visit(r.kernel, r.grid, r.block, r.shared_bytes, r.arguments, r.memory);
    } else if constexpr (std::is_same_v<Type, Outcome>) {
        visit(r.ending, r.cause, r.message, r.memory, r.printed);
    } else if constexpr (std::is_same_v<Type, Snapshot>) {
        visit(r.allocations, r.symbols);
    } else if constexpr (std::is_same_v<Type, Allocation>) {
        visit(r.name, r.address, r.bytes);
    } else {
        static_assert(std::is_same_v<Type, Symbol>);
        visit(r.name, r.bytes);
    }
}

/// One end of a socket pair. Its functions throw `Closed`, `Late` and `Interrupted`.
class Channel {
public:
    struct Closed : std::exception {};
    struct Late : std::exception {};

    explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

    template <typename Message>
    void send(const Message& message, Clock::time_point deadline) {
        buffer_.assign(sizeof(std::uint64_t), '\0');
        put(message);
        send_buffer(deadline);
    }

    template <typename Message>
    Message receive(Clock::time_point deadline) {
        receive_buffer(deadline);
        Message message;
        take(message);
        return message;
    }

private:
    template <typename Value>
    void put(const Value& value) {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            buffer_.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else if constexpr (requires { value.data(); }) {
            put(value.size());
            if constexpr (sizeof(value[0]) == 1) {
                buffer_.append(reinterpret_cast<const char*>(value.data()), value.size());
            } else {
                for (const auto& element : value) put(element);
            }
        } else {
            visit_members(value, [this](const auto&... members) { (this->put(members), ...); });
        }
    }

    template <typename Value>
    void take(Value& value) {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            take_bytes(&value, sizeof value);
        } else if constexpr (requires { value.data(); }) {
            std::size_t size = 0;
            take(size);
            if (size > buffer_.size()) throw Closed();
            value.resize(size);
            if constexpr (sizeof(value[0]) == 1) {
                take_bytes(value.data(), size);
            } else {
                for (auto& element : value) take(element);
            }
        } else {
            visit_members(value, [this](auto&... members) { (this->take(members), ...); });
        }
    }

    void take_bytes(void* to, std::size_t size);
    void send_buffer(Clock::time_point deadline);
    void receive_buffer(Clock::time_point deadline);
    void receive_bytes(char* to, std::size_t size, Clock::time_point deadline);

    Descriptor socket_;
    std::string buffer_;
    std::size_t taken_ = 0;
};

}  // namespace miscue::gpu
