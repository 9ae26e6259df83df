#include "runner/judge/exhibits.hpp"

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/files.hpp"
#include "base/support/text.hpp"
#include "runner/judge/picture.hpp"

namespace miscue {
namespace {

std::string_view as_text(const Bytes& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::shared_ptr<const Exhibit> Exhibits::of(const Case& source) {
    return made_.get({&source, ""}, [&] { return exhibit_of_files({}, {source.source}); });
}

std::shared_ptr<const Exhibit> Exhibits::of(const Case& source, const PreparedCase& prepared,
                                            const std::vector<WrongImage>& images) {
    std::shared_ptr<const Exhibit> plain = of(source);
    if (images.empty()) return plain;
    std::string digests;
    for (const WrongImage& image : images) {
        // What is expected, and how closely, depends on the profile's freedom with floats.
        const reference::Output& output = prepared.outputs[image.output];
        const std::string_view bounds(reinterpret_cast<const char*>(output.bounds.data()),
                                      output.bounds.size() * sizeof(double));
        digests += fmt::format("{} {} {} {} ", image.output, digest_of(as_text(image.actual)),
                               digest_of(as_text(output.expected)), digest_of(bounds));
    }
    return made_.get({&source, digests}, [&] {
        if (used_bytes_ >= picture_bytes_) return plain;
        Exhibit exhibit = *plain;
        used_bytes_ += exhibit.source.size();
        for (const WrongImage& image : images) {
            auto picture = draw_picture(prepared.outputs[image.output], image.actual);
            if (!picture) continue;
            used_bytes_ += 2 * picture->actual.size() * sizeof(double);
            exhibit.pictures.push_back(std::move(*picture));
        }
        return std::make_shared<const Exhibit>(std::move(exhibit));
    });
}

std::shared_ptr<const Exhibit> exhibit_of_files(const fs::path& folder,
                                                const std::vector<fs::path>& files) {
    constexpr std::uintmax_t largest_file = 1 << 20;
    Exhibit exhibit;
    for (const fs::path& file : files) {
        std::error_code unreadable;
        if (fs::file_size(folder / file, unreadable) > largest_file) continue;
        if (files.size() > 1) {
            exhibit.source += fmt::format("{}// ==== {} ====\n", exhibit.source.empty() ? "" : "\n",
                                          without(printable(file.string()), "\n"));
        }
        exhibit.source += try_read_file(folder / file).value_or("");
    }
    return std::make_shared<const Exhibit>(std::move(exhibit));
}

}  // namespace miscue
