#pragma once

#include "runner/build/compiler.hpp"
#include "runner/pack/pack.hpp"

namespace miscue {

/// Answers each step as nvcc did when the pack was made. One that is missing is a set-up error.
class PackedCompiler : public Compiler {
public:
    explicit PackedCompiler(Pack& pack) : Compiler({}, {}), pack_(pack) {}

    StepResult run(const Step& step, const std::string& input) override;
    Recipe recipe_for(const Toolkit& toolkit, const Profile& profile, Arch arch) override;
    Cases smallest_unit(const Case& source) override;
    bool builds_alone() override { return pack_.contents().builds_alone; }

private:
    Pack& pack_;
};

}  // namespace miscue
