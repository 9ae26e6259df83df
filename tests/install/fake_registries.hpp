#pragma once

#include <fmt/core.h>

#include "tests/cli/sandbox.hpp"

namespace miscue::test {

/// A machine whose PATH holds only a fake micromamba, pip and gcc 12 (see programs/client). Its
/// versions are ones that no real toolkit has.
class FakeRegistries : public Sandbox {
protected:
    FakeRegistries() {
        create_folders(bin);
        for (const char* name : {"micromamba", "pip"}) {
            fs::create_symlink(MISCUE_SOURCE_DIR "/tests/install/programs/client", bin / name);
        }
        add_gcc("gcc", 12);
        write_file(root / "conda-versions", "12.70.9 12.70.10 12.7.1 40.1.5 40.2.1");
        write_file(root / "wheel-versions", "40.10.2 40.2.7 40.1.9 40.11.0rc1 0.0.1");
        variables["PATH"] = bin;
        variables["LD_LIBRARY_PATH"] = build_folder() / "fake-driver";
        variables["FAKE_GPU_HOME"] = root;
        variables["FAKE_GPUS"] = "90";
    }

    void add_gcc(const std::string& name, int major) const {
        write_file(bin / name, fmt::format("#!/bin/sh\necho '#define __GNUC__ {}'\n", major));
        fs::permissions(bin / name, fs::perms::owner_all);
    }

    [[nodiscard]] ProcessResult install(const std::string& version) const {
        return miscue({"toolkits", "install", version});
    }

    /// The versions that miscue has installed, as it lists them.
    [[nodiscard]] Words own_versions() const {
        const Json listing = Json::parse(miscue({"toolkits", "--installed", "--json"}).output);
        Words versions;
        for (const Json& toolkit : listing["installed"]) {
            if (toolkit["managed"] == true) versions.push_back(toolkit["version"]);
        }
        return versions;
    }

    [[nodiscard]] int calls(std::string_view part = "") const {
        return count_lines(root / "calls", part);
    }

    const fs::path bin = root / "bin";
    const fs::path cache = root / ".cache/miscue";
};

}  // namespace miscue::test
