// The command that each task runs.
#pragma once

#include <string>

#include "base/support/files.hpp"
#include "base/support/text.hpp"

namespace miscue {

/// Throws `UsageError` unless the words are a command that can be sharded, and are not yet.
void check_shard_command(const Words& command);

/// The last value of a flag such as `--seed`; empty if it is not given.
std::string value_of_flag(const Words& command, const std::string& flag);

/// A digest of all that makes finished shards worth keeping: the command, its folder, the files
/// that it names, miscue.toml, and miscue itself.
std::string identity_of(const Words& command, unsigned shard_count);

/// Runs the shard K that is its argument plus its index in the array, in our working folder. In
/// `folder` it leaves the results `K/`, the output `K.log`, and at last the exit status `K.status`.
std::string batch_script(const Words& command, unsigned shard_count, const fs::path& folder);

}  // namespace miscue
