#include "runner/pack/archive.hpp"

#include <random>

#include <gmock/gmock.h>

#include "base/support/text.hpp"

namespace miscue {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class ArchiveFile : public testing::Test {
protected:
    static std::string noise(std::size_t size) {
        std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
        std::string bytes(size, '\0');
        for (char& byte : bytes) byte = static_cast<char>(random());
        return bytes;
    }

    void write_small() const {
        ArchiveWriter writer(path);
        writer.add("a blob");
        writer.finish("the root");
    }

    void expect_refused(const std::string& bytes, const std::string& why = "") const {
        write_file(path, bytes);
        EXPECT_THAT([&] { const Archive opened(path); },
                    ThrowsMessage<UsageError>(AllOf(HasSubstr(path), HasSubstr(why))));
        EXPECT_EQ(read_file(path), bytes);
    }

    TempFolder temp;
    fs::path path = temp.path() / "a.pack";
};

TEST_F(ArchiveFile, StoresWhatIsEqualOrAlikeOnce) {
    const std::string large = noise(1 << 20);
    ArchiveWriter writer(path);
    const Words blobs{large, "", "edited " + large, large};
    Words digests;
    for (const std::string& blob : blobs) digests.push_back(writer.add(blob));
    writer.finish("the root");

    EXPECT_LT(fs::file_size(path), large.size() + 4096);
    Archive archive(path);
    EXPECT_EQ(archive.root(), "the root");
    for (std::size_t i = 0; i < blobs.size(); ++i)
        EXPECT_TRUE(archive.read(digests[i]) == blobs[i]);
    EXPECT_THROW(archive.read("absent"), UsageError);
}

TEST_F(ArchiveFile, EveryCutAndEveryChangedByteIsRefused) {
    write_small();
    const std::string whole = read_file(path);
    for (std::size_t at = 0; at < whole.size(); ++at) {
        SCOPED_TRACE(at);
        expect_refused(whole.substr(0, at), at > 12 ? "cut off" : "");
        std::string changed = whole;
        changed[at] ^= 4;
        expect_refused(changed);
    }
    expect_refused(whole + "\n");
    expect_refused(whole + whole);
    expect_refused(replaced(whole, "miscue-pack 1", "miscue-pack 12"), "newer format 12");
}

TEST_F(ArchiveFile, AnUnfinishedOneLeavesTheOldFileAndNothingElse) {
    write_small();
    const std::string before = read_file(path);
    ArchiveWriter(path).add("never finished");
    EXPECT_EQ(read_file(path), before);
    EXPECT_EQ(std::distance(fs::directory_iterator(temp.path()), {}), 1);
}

TEST_F(ArchiveFile, ReplacesNothingButAPack) {
    write_file(path, "__global__ void precious() {}\n");
    EXPECT_THROW(write_small(), UsageError);
    EXPECT_THAT(read_file(path), HasSubstr("precious"));
    EXPECT_THROW(ArchiveWriter(temp.path()), UsageError);
}

}  // namespace
}  // namespace miscue
