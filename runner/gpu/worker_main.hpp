#pragma once

namespace miscue::gpu {

/// The hidden first argument that makes the `miscue` program a GPU worker.
inline constexpr const char* worker_argument = "--gpu-worker";

/// Serves requests on standard input, a socket, until it closes. Gives the exit code.
int worker_main();

}  // namespace miscue::gpu
