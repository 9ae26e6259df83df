#include <future>
#include <thread>

#include "runner/install/driver_fit.hpp"
#include "runner/matrix/nvdisasm.hpp"
#include "tests/install/fake_registries.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Installing : public FakeRegistries {
protected:
    /// Returns once the held client has written a toolkit that would work.
    [[nodiscard]] bool client_is_held() const {
        for (const auto deadline = deadline_after(Seconds(120)); Clock::now() < deadline;) {
            if (fs::exists(root / "holding")) return true;
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        return false;
    }
};

TEST_F(Installing, TakesTheNewestOfAReleaseFromCondaForgeAlone) {
    ASSERT_THAT(miscue({"toolkits", "install", "12.70", "40.1"}), exits_with(0));
    EXPECT_EQ(own_versions(), (Words{"12.70.10", "40.1.5"}));
    EXPECT_EQ(calls("pip install"), 0);
    EXPECT_EQ(calls("micromamba "), calls("--override-channels --channel conda-forge"));
    EXPECT_EQ(nvdisasm_version(cache / "toolkits/12.70.10/bin/nvdisasm"), "12.70");
}

TEST_F(Installing, LatestComesFromWheelsWhenTheyAreNewer) {
    ASSERT_THAT(install("latest"), exits_with(0));
    EXPECT_EQ(own_versions(), Words{"40.10.2"});
    EXPECT_TRUE(fs::exists(cache / "toolkits/40.10.2/nvvm/lib64/libnvvm.so"));
}

TEST_F(Installing, LatestNeverSettlesForAnOlderToolkitInSilence) {
    write_file(root / "pip-broken", "");
    EXPECT_THAT(install("latest"), exits_with(3));
    EXPECT_THAT(own_versions(), IsEmpty());
    write_file(root / "pip-offline", "");
    EXPECT_THAT(install("latest").output,
                HasSubstr("warning: there may be a newer toolkit than 40.2.1"));
}

TEST_F(Installing, AToolkitThatCannotBuildGivesWayToTheOtherRegistrys) {
    write_file(root / "micromamba-broken", "");
    const ProcessResult failed = install("12.7");
    EXPECT_THAT(failed, exits_with(3));
    EXPECT_THAT(failed.output, HasSubstr("ptxas: not found"));
    ASSERT_THAT(install("40.2"), exits_with(0));
    EXPECT_EQ(own_versions(), Words{"40.2.7"});
}

TEST_F(Installing, ASecondTimeAsksNoRegistryUnlessTheToolkitIsDamaged) {
    ASSERT_THAT(install("12.7"), exits_with(0));
    fs::remove(root / "calls");
    ASSERT_THAT(install("12.7"), exits_with(0));
    EXPECT_EQ(calls(), 0);
    fs::remove(cache / "toolkits/12.7.1/bin/ptxas");
    ASSERT_THAT(install("12.7"), exits_with(0));
    EXPECT_TRUE(fs::exists(cache / "toolkits/12.7.1/bin/ptxas"));
}

TEST_F(Installing, AKilledInstallIsNeverFoundAndIsClearedAway) {
    write_file(root / "micromamba-hold", "");
    {
        const Child killed(command({"toolkits", "install", "12.7"}), {});
        ASSERT_TRUE(client_is_held());
    }
    fs::remove(root / "micromamba-hold");
    EXPECT_THAT(own_versions(), IsEmpty());
    EXPECT_FALSE(fs::is_empty(cache / "installing"));
    ASSERT_THAT(install("12.7"), exits_with(0));
    EXPECT_TRUE(fs::is_empty(cache / "installing"));
}

TEST_F(Installing, TwoAtOnceDownloadOnce) {
    write_file(root / "micromamba-hold", "");
    auto first = std::async(std::launch::async, [&] { return install("12.7"); });
    EXPECT_TRUE(client_is_held());
    const auto [reader, writer] = open_pipe();
    Child second(command({"toolkits", "install", "12.7"}),
                 {.output = writer.get(), .error = writer.get()});
    std::string said;
    read_more_output(reader, said);
    EXPECT_THAT(said, HasSubstr("waiting for another install"));
    fs::remove(root / "micromamba-hold");
    EXPECT_THAT(first.get(), exits_with(0));
    ASSERT_TRUE(is_gone(second.pid(), Seconds(120)));
    EXPECT_EQ(second.finish().status, 0);
    EXPECT_EQ(calls("cuda-nvcc-impl=="), 1);
}

TEST_F(Installing, TakesTheNvdisasmOfALaterReleaseOrSaysThatThereIsNone) {
    write_file(root / "no-nvdisasm-12.7", "");
    ASSERT_THAT(install("12.7"), exits_with(0));
    EXPECT_EQ(nvdisasm_version(cache / "toolkits/12.7.1/bin/nvdisasm"), "12");
    for (const char* name : {"no-nvdisasm-12.70", "no-nvdisasm-12"}) write_file(root / name, "");
    EXPECT_THAT(install("12.70").output, HasSubstr("warning: nvcc 12.70.10 has no nvdisasm"));
}

TEST_F(Installing, NvdisasmAloneIsFetchedOnceAndThenFound) {
    variables.erase("MISCUE_NVDISASM");
    ASSERT_THAT(install("nvdisasm"), exits_with(0));
    EXPECT_EQ(calls("pip"), 0);
    EXPECT_THAT(own_versions(), IsEmpty());
    const std::string found = "40 at " + (cache / "nvdisasm/bin/nvdisasm").string();
    EXPECT_THAT(miscue({"doctor"}).output, HasSubstr(found));
    fs::remove(root / "calls");
    ASSERT_THAT(install("nvdisasm"), exits_with(0));
    EXPECT_EQ(calls(), 0);
    EXPECT_THAT(miscue({"toolkits", "remove", "nvdisasm"}), exits_with(0));
    EXPECT_THAT(miscue({"toolkits", "remove", "nvdisasm"}), exits_with(2));
}

TEST_F(Installing, AnNvdisasmThatDoesNotRunGivesWayToTheWheelsAndIsNeverKept) {
    write_file(root / "micromamba-broken", "");
    write_file(root / "pip-offline", "");
    const ProcessResult failed = install("nvdisasm");
    EXPECT_THAT(failed, exits_with(3));
    EXPECT_THAT(failed.output, HasSubstr("from conda-forge: it does not run here"));
    EXPECT_FALSE(fs::exists(cache / "nvdisasm"));
    fs::remove(root / "pip-offline");
    ASSERT_THAT(install("nvdisasm"), exits_with(0));
    EXPECT_THAT(nvdisasm_version(cache / "nvdisasm/bin/nvdisasm"), testing::StartsWith("40"));
}

TEST_F(Installing, NamesTheCauseOfBadInputAndOfAMissingClient) {
    for (const char* bad : {"12.x", "../12", "12..9", "", "12.9.1.1"}) {
        EXPECT_THAT(miscue({"toolkits", "install", "12.7", bad}), exits_with(2)) << bad;
    }
    EXPECT_THAT(miscue({"toolkits", "install"}), exits_with(2));
    EXPECT_THAT(miscue({"toolkits", "instal"}).output, HasSubstr("`install`"));
    EXPECT_EQ(calls(), 0);

    const ProcessResult unknown = install("12.71");
    EXPECT_THAT(unknown, exits_with(2));
    EXPECT_THAT(unknown.output, HasSubstr("there are 12.7, 12.70, 40.1, 40.2, 40.10;"));
    fs::remove(bin / "micromamba");
    const ProcessResult lacking = install("12.7");
    EXPECT_THAT(lacking, exits_with(3));
    EXPECT_THAT(lacking.output, HasSubstr("`micromamba` is not on PATH"));
}

TEST_F(Installing, AVersionNamesTheNewestInstalledOrPointsToTheInstallCommand) {
    EXPECT_THAT(miscue({"doctor", "--toolkit", "12.70"}).output,
                HasSubstr("`miscue toolkits install 12.70`"));
    ASSERT_THAT(miscue({"toolkits", "install", "40.2.1", "40.2.7", "12.7"}), exits_with(0));
    for (const char* name : {"40.2", "latest"}) {
        EXPECT_THAT(miscue({"doctor", "--toolkit", name}).output, HasSubstr("40.2.7 at"));
    }
    EXPECT_THAT(miscue({"toolkits", "remove", "40.2"}), exits_with(2));
    EXPECT_THAT(miscue({"toolkits", "remove", "40.2.7"}), exits_with(0));
    EXPECT_EQ(own_versions(), (Words{"12.7.1", "40.2.1"}));
}

TEST_F(Installing, TheListShowsWhatItCanWhenARegistryIsOffline) {
    ASSERT_THAT(install("12.7"), exits_with(0));
    write_file(root / "pip-offline", "");
    const Json listing = Json::parse(miscue({"toolkits", "list", "--json"}).output);
    EXPECT_EQ(listing["available"].size(), 5U);
    EXPECT_EQ(listing["available"][0],
              (Json{{"version", "12.7.1"}, {"source", "conda-forge"}, {"installed", true}}));
    EXPECT_THAT(listing["warnings"].dump(), HasSubstr("could not resolve host"));
}

TEST_F(Installing, WarnsOfADriverThatIsTooOld) {
    EXPECT_THAT(install("40.1").output,
                HasSubstr("warning: nvcc 40.1.5 is too new for the driver"));
    EXPECT_THAT(driver_warning("13.2.51", 13000), HasSubstr("its cubins run here"));
    EXPECT_EQ(driver_warning("13.0.88", 13000), "");
    EXPECT_EQ(driver_warning("12.9.86", 13000), "");
    EXPECT_EQ(driver_warning("13.0.88", 0), "");
}

}  // namespace
}  // namespace miscue::test
