#include "runner/build/cache.hpp"

#include <elf.h>

#include <gtest/gtest.h>

#include "base/support/files.hpp"
#include "base/support/task_pool.hpp"
#include "runner/engine/cubin.hpp"

namespace miscue {
namespace {

TEST(Cache, ReadersNeverSeeAHalfWrittenEntry) {
    const TempFolder folder;
    const Key key("test/1");
    const std::string output = std::string("\n\0\xff", 3) + std::string(300'000, 'x');
    Cache(folder.path()).store(key, output, {});
    for_each_index(200, 4, [&](std::size_t i) {
        Cache cache(folder.path());
        if (i % 2 == 0) cache.store(key, output, {});
        EXPECT_TRUE(cache.find(key) == output);
    });
    EXPECT_FALSE(Cache(folder.path()).find(Key("test/2")));
}

TEST(Cache, ReadsMakeRules) {
    EXPECT_EQ(prerequisites_in("unit.o: unit.cu /a\\ b/c.h \\\n /d\\#$$.h\n"),
              (Words{"unit.cu", "/a b/c.h", "/d#$.h"}));
    EXPECT_EQ(prerequisites_in(""), Words{});
}

TEST(Cubin, ACutOffElfFileIsRefusedWithoutACrash) {
    struct {
        Elf64_Ehdr header;
        Elf64_Shdr section;
        char name[8] = ".text.k";
    } file{{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64},
            .e_machine = EM_CUDA,
            .e_shoff = sizeof(Elf64_Ehdr),
            .e_shnum = 1},
           {.sh_type = SHT_STRTAB,
            .sh_offset = sizeof(Elf64_Ehdr) + sizeof(Elf64_Shdr),
            .sh_size = 8}};
    const std::string elf(reinterpret_cast<const char*>(&file), sizeof file);
    EXPECT_TRUE(machine_codes(elf).value().contains("k"));
    for (std::size_t size = 0; size < elf.size(); size += 1 + size / 50) {
        EXPECT_FALSE(machine_codes(std::string_view(elf).substr(0, size))) << size;
    }
}

}  // namespace
}  // namespace miscue
