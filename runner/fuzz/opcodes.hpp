#pragma once

#include <set>
#include <string>
#include <string_view>

namespace miscue::fuzz {

/// A kernel's opcodes with their types, without those that only move its inputs and outputs. Many
/// ways to write one thing meet in these.
std::set<std::string> telling_opcodes(std::string_view ptx, const std::string& kernel);

}  // namespace miscue::fuzz
