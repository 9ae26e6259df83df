#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/suggest.hpp"
#include "reports/table.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/installing.hpp"
#include "runner/cli/messages.hpp"
#include "runner/install/driver_fit.hpp"
#include "runner/matrix/host_choice.hpp"
#include "runner/matrix/nvdisasm.hpp"
#include "runner/matrix/version.hpp"

namespace miscue {
namespace {

struct ToolkitsRequest {
    std::string action = "list";
    Words versions;
    bool json = false;
    bool only_installed = false;
};

struct ToolkitsListing {
    std::vector<InstalledNvcc> installed;
    std::vector<Offer> available;
    Words warnings;

    [[nodiscard]] bool has(const std::string& version) const {
        return std::ranges::count(installed, version, &InstalledNvcc::version) > 0;
    }
};

void toolkits_add_warnings(ToolkitsListing& listing, const Settings& settings) {
    const int driver = driver_cuda_version(settings);
    for (const InstalledNvcc& toolkit : listing.installed) {
        if (const HostChoice host = choose_host_compiler(toolkit.nvcc); host.is_lacking()) {
            listing.warnings.push_back(fmt::format(
                "nvcc {0} needs gcc {1} or older; `miscue toolkits install {0}` gets one",
                toolkit.version, host.newest_accepted));
        }
        const std::string warning = driver_warning(toolkit.version, driver);
        if (!warning.empty()) add_once(listing.warnings, warning);
    }
}

void toolkits_print_json(const ToolkitsListing& listing) {
    using Json = nlohmann::ordered_json;
    Json all{{"schema", 1},
             {"installed", Json::array()},
             {"available", Json::array()},
             {"warnings", listing.warnings}};
    for (const InstalledNvcc& toolkit : listing.installed) {
        const std::string host = choose_host_compiler(toolkit.nvcc).other;
        all["installed"].push_back({{"version", toolkit.version},
                                    {"nvcc", toolkit.nvcc.string()},
                                    {"managed", toolkit.is_ours},
                                    {"host_compiler", host.empty() ? Json() : Json(host)}});
    }
    for (const Offer& offer : listing.available) {
        all["available"].push_back({{"version", offer.version},
                                    {"source", offer.registry->name},
                                    {"installed", listing.has(offer.version)}});
    }
    fmt::print("{}\n", all.dump(2, ' ', false, Json::error_handler_t::replace));
}

void toolkits_print_tables(const ToolkitsListing& listing) {
    std::vector<Words> rows{{"installed", "nvcc", "host compiler"}};
    for (const InstalledNvcc& toolkit : listing.installed) {
        const HostChoice host = choose_host_compiler(toolkit.nvcc);
        rows.push_back({toolkit.version, printable(toolkit.nvcc.string()),
                        !host.needs_another  ? "gcc"
                        : host.other.empty() ? "none"
                                             : printable(host.other.string())});
    }
    fmt::print("{}", listing.installed.empty() ? "no toolkit is installed\n" : format_table(rows));
    if (!listing.available.empty()) {
        rows = {{"available", conda_forge.name, pypi.name}};
        for (const Offer& offer : listing.available) {
            const std::string release(release_of_version(offer.version));
            if (rows.back().front() != release) rows.push_back({release, "", ""});
            std::string& cell = rows.back()[offer.registry == &conda_forge ? 1 : 2];
            cell += fmt::format("{}{}", cell.empty() ? "" : " ", offer.version);
        }
        fmt::print("\n{}", format_table(rows));
    }
    for (const std::string& warning : listing.warnings) print_warning(warning);
}

ExitCode toolkits_list(const Settings& settings, const ToolkitsRequest& request) {
    if (!request.versions.empty()) {
        throw UsageError(fmt::format("unexpected argument `{}`", request.versions.front()),
                         "`list` takes no versions");
    }
    ToolkitsListing listing{.installed = installed_versions()};
    std::ranges::stable_sort(listing.installed, version_precedes, &InstalledNvcc::version);
    if (!request.only_installed) {
        Catalogue catalogue;
        listing.available = catalogue.all();
        listing.warnings = catalogue.problems();
    }
    toolkits_add_warnings(listing, settings);
    request.json ? toolkits_print_json(listing) : toolkits_print_tables(listing);
    return ExitCode::nothing_wrong;
}

ExitCode toolkits_install(const Settings& settings, const ToolkitsRequest& request) {
    Words versions = request.versions;
    const bool wants_nvdisasm = std::erase(versions, "nvdisasm") > 0;
    for (const std::string& wanted : versions) require_installable_name(wanted);
    Installer installer = talking_installer();
    ToolkitsListing listing;
    for (const std::string& wanted : versions) {
        const InstalledNvcc& toolkit = listing.installed.emplace_back(installer.install(wanted));
        if (request.json) continue;
        fmt::print("nvcc {} is installed at {}\n", toolkit.version,
                   printable(toolkit.nvcc.string()));
    }
    if (wants_nvdisasm) {
        const std::filesystem::path program = installer.install_nvdisasm();
        if (!request.json) {
            fmt::print("nvdisasm {} is installed at {}\n", nvdisasm_version(program),
                       printable(program.string()));
        }
    }
    toolkits_add_warnings(listing, settings);
    if (request.json) toolkits_print_json(listing);
    for (const std::string& warning : listing.warnings) print_warning(warning);
    return ExitCode::nothing_wrong;
}

ExitCode toolkits_command(const Settings& settings, const ToolkitsRequest& request) {
    const Words actions{"list", "install", "remove"};
    if (std::ranges::count(actions, request.action) == 0)
        throw unknown_name("action", request.action, actions);
    if (request.action == "list") return toolkits_list(settings, request);
    if (request.versions.empty()) {
        throw UsageError("no version was named",
                         fmt::format("as in `miscue toolkits {} 12.9`", request.action));
    }
    if (request.action == "install") return toolkits_install(settings, request);
    for (const std::string& wanted : request.versions) {
        if (wanted == "nvdisasm") {
            talking_installer().remove_nvdisasm();
            fmt::print("removed nvdisasm\n");
        } else {
            fmt::print("removed nvcc {}\n", talking_installer().remove(wanted));
        }
    }
    return ExitCode::nothing_wrong;
}

}  // namespace

Subcommand toolkits_subcommand() {
    const auto request = std::make_shared<ToolkitsRequest>();
    return {.name = "toolkits",
            .summary = "List toolkits, or install them into your cache with no root",
            .examples =
                "  miscue toolkits list\n"
                "  miscue toolkits install 12.9 13.2 latest\n"
                "  miscue toolkits install nvdisasm",
            .options = {{"action", "list|install|remove", "list by default", &request->action},
                        {"versions", "VERSION...", "Such as 12.9, 12.9.86 or latest; or nvdisasm",
                         &request->versions},
                        {"--installed", "", "List only what is here, and ask no registry",
                         &request->only_installed},
                        {"--json", "", "Print one JSON object", &request->json}},
            .run = [request](const Settings& settings) {
                return toolkits_command(settings, *request);
            }};
}

}  // namespace miscue
