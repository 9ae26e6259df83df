// Installs toolkits into the user's cache, with no root.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runner/install/catalogue.hpp"
#include "runner/matrix/toolkit_search.hpp"

namespace miscue {

/// Throws `UsageError` unless this is `latest`, or a version or its start.
void require_installable_name(const std::string& wanted);

class Installer {
public:
    using Say = std::function<void(const std::string&)>;

    Installer(Say progress, Say warning)
        : progress_(std::move(progress)), warning_(std::move(warning)) {}

    /// A toolkit of our own, with a host compiler that it accepts, which has just compiled and
    /// linked a kernel. One that is there already is kept, and then only `latest` asks a registry.
    /// Throws `UsageError` for a version that does not exist, and `SetupError` for other failures.
    InstalledNvcc install(const std::string& wanted);

    /// The nvcc of any installed toolkit of that version, or else of one that this installs.
    std::filesystem::path provide(const std::string& wanted);

    /// Installs a gcc that this nvcc accepts, if there is none.
    void provide_host_compiler(const std::filesystem::path& nvcc);

    /// An nvdisasm of our own, of the newest major version. One that is there already is kept,
    /// unless a toolkit is too new for it. Throws `SetupError`.
    std::filesystem::path install_nvdisasm();

    /// Throws `UsageError` if there is none of our own.
    void remove_nvdisasm();

    /// Removes the one toolkit of our own whose version starts so, and gives its version.
    std::string remove(const std::string& wanted);

private:
    [[nodiscard]] Descriptor lock() const;
    std::string resolve_latest(const std::string& wanted);
    std::optional<InstalledNvcc> find_working(const std::string& wanted);
    InstalledNvcc install_offer(const Offer& offer);
    void add_nvdisasm(const Offer& offer, const std::filesystem::path& root);
    void add_host_compiler(const std::filesystem::path& nvcc);

    Say progress_;
    Say warning_;
    Catalogue catalogue_;
};

}  // namespace miscue
