// What the machine lacks. The compilers do not say: on a full disk cicc dies by a plain segfault,
// and ptxas exits with 0 and leaves part of a cubin. A tight address space gives a segfault too.
#pragma once

#include <filesystem>
#include <string>

namespace miscue {

/// Why nothing that a process wrote in this temporary folder can be trusted; empty if it can.
std::string shortage_of_disk(const std::filesystem::path& folder);

/// Why a compiler's crash in this folder may be the machine's doing; empty if there is no sign.
std::string shortage_behind_crash(const std::filesystem::path& folder);

/// Throws `SetupError` unless `shortage` is empty.
void refuse_shortage(const std::string& shortage);

}  // namespace miscue
