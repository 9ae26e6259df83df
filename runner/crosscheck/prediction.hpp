// What the model says that a GPU will do with a launch, and which of that is certain.
#pragma once

#include <string>
#include <vector>

#include "runner/crosscheck/subject.hpp"
#include "runner/engine/sass_engine.hpp"

namespace miscue::crosscheck {

struct Prediction {
    simulator::sass::Simulation simulation;
    bool needed_trust = false;  ///< It ran a form that is not established.
    /// By allocation, nonzero for each byte of a value that moved when the launch's freedoms were
    /// used otherwise. Empty if none did.
    std::vector<Bytes> moved;
    std::string freedom;        ///< The first that moved anything; empty if none did.
    bool ending_moved = false;  ///< So did the ending, the printed text or a symbol.
};

/// Notes what differs between the prediction and another legal outcome of the launch.
void note_movement(Prediction& prediction, const Outcome& other, const char* freedom);

/// Throws as the engine does.
Prediction predict(const SassEngine& engine, const Image& image, const Launch& launch,
                   bool trusts_model);

/// For a prediction that disagrees with the GPU. Gives a launch that the GPU finished a larger
/// budget, and learns whether a miscompiled one leaks what the driver chooses.
void reconsider(Prediction& prediction, const SassEngine& engine, const Image& image,
                const Subject& subject, const Outcome& on_gpu, bool trusts_model);

}  // namespace miscue::crosscheck
