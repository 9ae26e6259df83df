#include "runner/judge/picture.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "runner/judge/compare.hpp"

namespace miscue {
namespace {

using Voxel = std::array<std::size_t, 3>;

struct Box {
    Voxel first{};
    Voxel size{};
};

Box box_around(const Voxel& voxel, const Voxel& whole) {
    constexpr std::size_t longest_side = 128;
    Box box;
    std::size_t room = most_picture_values;
    for (std::size_t axis = 0; axis < voxel.size(); ++axis) {
        const std::size_t side = std::min({whole[axis], longest_side, room});
        room /= side;
        box.size[axis] = side;
        box.first[axis] =
            std::min(voxel[axis] - std::min(voxel[axis], side / 2), whole[axis] - side);
    }
    return box;
}

double number_at(Scalar type, const Bytes& bytes, std::size_t offset) {
    const std::uint64_t bits = load_bits(type, &bytes[offset]);
    if (is_float(type)) return float_value(type, bits);
    return is_signed_integer(type) ? static_cast<double>(signed_value(type, bits))
                                   : static_cast<double>(bits);
}

Picture picture_of_box(const reference::Output& output, const Bytes& actual,
                       std::size_t field_index, const Box& box) {
    const reference::Raster& raster = output.raster;
    const reference::Field& field = output.fields[field_index];
    Picture picture{.buffer = output.name};
    if (!field.name.empty()) picture.buffer = fmt::format("{}.{}", output.name, field.name);
    std::ranges::copy(box.size, picture.size.begin());
    const auto [width, height, depth] = box.size;
    picture.expected.reserve(width * height * depth);
    picture.actual.reserve(width * height * depth);
    for (std::size_t i = 0; i < width * height * depth; ++i) {
        const std::size_t slice = box.first[2] + i / width / height;
        const std::size_t row = slice * raster.height + box.first[1] + i / width % height;
        const std::size_t record = row * raster.pitch + raster.border + box.first[0] + i % width;
        const std::size_t offset = record * output.record_size + field.offset;
        const bool same =
            element_agrees(output, actual, record * output.fields.size() + field_index);
        picture.expected.push_back(number_at(field.type, output.expected, offset));
        picture.actual.push_back(number_at(field.type, same ? output.expected : actual, offset));
    }
    return picture;
}

}  // namespace

std::optional<Picture> draw_picture(const reference::Output& output, const Bytes& actual) {
    const reference::Raster& raster = output.raster;
    const std::size_t records = output.expected.size() / output.record_size;
    const Voxel whole{raster.width, raster.height, records / raster.pitch / raster.height};
    for (std::size_t element = 0; element < records * output.fields.size(); ++element) {
        const std::size_t record = element / output.fields.size();
        const std::size_t row = record / raster.pitch;
        // In the border, x wraps around to beyond the width.
        const Voxel voxel{record % raster.pitch - raster.border, row % raster.height,
                          row / raster.height};
        if (voxel[0] >= raster.width || element_agrees(output, actual, element)) continue;

        const Box box = box_around(voxel, whole);
        Picture picture = picture_of_box(output, actual, element % output.fields.size(), box);
        if (box.size != whole) {
            picture.buffer += fmt::format(", the part from ({}, {}, {})", box.first[0],
                                          box.first[1], box.first[2]);
        }
        return picture;
    }
    return std::nullopt;
}

}  // namespace miscue
