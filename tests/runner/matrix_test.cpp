#include <gtest/gtest.h>

#include "base/support/error.hpp"
#include "runner/matrix/arch.hpp"
#include "runner/matrix/profile.hpp"

namespace miscue {
namespace {

TEST(Arch, ACubinRunsOnItsMajorVersionFromItsMinorOn) {
    EXPECT_TRUE(Arch{80}.runs_on(86));
    EXPECT_FALSE(Arch{86}.runs_on(80));
    EXPECT_FALSE(Arch{80}.runs_on(90));
    EXPECT_TRUE(parse_arch("sm_100f", {}).runs_on(103));
    EXPECT_FALSE(parse_arch("sm_100a", {}).runs_on(103));
}

TEST(Arch, ANewOneIsKnownOnlyIfAToolkitOffersIt) {
    EXPECT_THROW(parse_arch("sm_130", {}), UsageError);
    EXPECT_THROW(parse_arch("sm_80a", {}), UsageError);
    EXPECT_EQ(parse_arch("sm_130a", {"sm_130"}).name(), "sm_130a");
}

TEST(Profile, NoFlagThatAShellWouldTouchIsAccepted) {
    for (const char* flag :
         {"-DA=$(x)", "-DA=`x`", "-DA;x", "-DA=\"", "-DA='", "-DA|x", "-DA&", "-DA>x", "-DA\nx",
          "-DA x", "-DA=*", "-I~", "-DA\\", "", "--options-file", "-arch=sm_90", "-o"}) {
        EXPECT_THROW(validate_profile({.name = "mine", .flags = {flag}}), UsageError) << flag;
    }
    for (const Profile& shipped : shipped_profiles()) EXPECT_NO_THROW(validate_profile(shipped));
}

TEST(Profile, EverySpellingOfAFlagCounts) {
    EXPECT_EQ(
        without_ptxas_options({"-Xptxas", "-O1", "-G", "--ptxas-options=-v", "-Xcicc", "-O1"}),
        (Words{"-G", "-Xcicc", "-O1"}));
    EXPECT_EQ(
        source_flags_among({"-DA=1", "-Xcicc", "-O1", "-ccbin", "g++-12", "-std=c++20", "-G"}),
        (Words{"-DA=1", "-ccbin", "g++-12", "-std=c++20"}));
    EXPECT_EQ(device_link_of({"-rdc", "true"}), DeviceLink::relocatable);
    EXPECT_EQ(device_link_of({"--relocatable-device-code=true"}), DeviceLink::relocatable);
    EXPECT_EQ(device_link_of({"-rdc=false"}), DeviceLink::none);
    EXPECT_EQ(device_link_of({"-rdc=true", "--dlink-time-opt"}), DeviceLink::link_time_optimised);
}

}  // namespace
}  // namespace miscue
