// `--version`, `--help`, completion and colour.
#include <pty.h>

#include <fmt/core.h>

#include "tests/package/other_program.hpp"

namespace miscue::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;

class Help : public Sandbox {
protected:
    Help() { variables["PATH"] = join({program.parent_path(), variables["PATH"]}, ":"); }

    /// The entries under a heading of a help text, without their indent.
    static Words section(const std::string& help, std::string_view heading) {
        const std::size_t start = std::min(help.find(heading), help.size());
        const std::string text = help.substr(start, help.find("\n\n", start) - start);
        Words entries;
        for (const std::string_view line : split(text, '\n')) {
            if (line.find_first_not_of(' ') == 2) entries.emplace_back(trim(line));
        }
        return entries;
    }

    [[nodiscard]] Words commands() const {
        Words names = section(miscue({"--help"}).output, "Subcommands:");
        for (std::string& name : names) name.erase(name.find(' '));
        return names;
    }

    [[nodiscard]] Words long_flags(const std::string& name) const {
        Words flags = section(miscue({name, "--help"}).output, "Options:");
        for (std::string& flag : flags)
            flag = flag.substr(0, flag.find(' ')).substr(flag.find("--"));
        return flags;
    }

    [[nodiscard]] ProcessResult in_shell(const char* shell, const Words& arguments) const {
        return run_instead(find_program(shell, variables.at("PATH")).value(), command(arguments));
    }

    /// The first word of each line.
    static Words offers_in(const ProcessResult& result) {
        EXPECT_THAT(result, exits_with(0));
        Words offers;
        for (const std::string_view line : split(result.output, '\n')) {
            offers.emplace_back(line.substr(0, line.find('\t')));
        }
        return offers;
    }

    /// With `<default>` or `<dirnames>` where it is left to the shell to offer paths.
    [[nodiscard]] Words bash_offers(const Words& words) const {
        Words arguments{"-c",
                        "source <(miscue completion bash); compopt() { echo \"<$2>\"; }; "
                        "COMP_WORDS=(miscue \"$@\") COMP_CWORD=$#; _miscue; "
                        "printf '%s\\n' \"${COMPREPLY[@]}\"",
                        "bash"};
        arguments.insert(arguments.end(), words.begin(), words.end());
        return offers_in(in_shell("bash", arguments));
    }

    [[nodiscard]] Words fish_offers(const std::string& line) const {
        return offers_in(in_shell(
            "fish",
            {"--no-config", "-c", "miscue completion fish | source; complete -C $argv[1]", line}));
    }

    [[nodiscard]] std::string on_terminal(const Words& arguments) const {
        int ours = -1;
        int theirs = -1;
        EXPECT_EQ(::openpty(&ours, &theirs, nullptr, nullptr, nullptr), 0);
        const Descriptor screen(ours);
        Descriptor terminal(theirs);
        const Child child(command(arguments), {.output = theirs, .error = theirs});
        terminal.close();
        std::string shown;
        while (read_more_output(screen, shown)) throw_if_interrupted();
        return shown;
    }
};

TEST_F(Help, VersionIsTheProjects) {
    const ProcessResult result = miscue({"--version"});
    EXPECT_THAT(result, exits_with(0));
    EXPECT_EQ(result.output, "miscue " MISCUE_VERSION "\n");
}

TEST_F(Help, EveryCommandHasExamplesThatItsParserAccepts) {
    const Words names = commands();
    ASSERT_THAT(names, IsSupersetOf({"check", "run", "completion"}));
    Words examples = section(miscue({"--help"}).output, "Examples:");
    EXPECT_THAT(examples, Not(IsEmpty()));
    for (const std::string& name : names) {
        const Words own = section(miscue({name, "--help"}).output, "Examples:");
        EXPECT_THAT(own, Contains(StartsWith(fmt::format("miscue {}", name))));
        if (name != "completion") examples.insert(examples.end(), own.begin(), own.end());
    }
    // The settings are read once the words are parsed, and before anything is done.
    for (const std::string& example : examples) {
        const std::string script = fmt::format(
            "miscue() {{ command miscue \"$1\" --config absent.toml \"${{@:2}}\"; }}; {}", example);
        EXPECT_THAT(in_shell("bash", {"-c", script}).output,
                    StartsWith("error: cannot read `absent.toml`"))
            << example;
    }
}

TEST_F(Help, TheManualListsEveryCommand) {
    const std::string page = read_file(MISCUE_SOURCE_DIR "/docs/commands.md");
    for (const std::string& name : commands()) {
        EXPECT_THAT(page, HasSubstr(fmt::format("| `{}", name)));
    }
}

TEST_F(Help, BashCompletesEveryCommandAndFlag) {
    EXPECT_THAT(bash_offers({""}), IsSupersetOf(commands()));
    for (const std::string& name : commands()) {
        EXPECT_THAT(bash_offers({name, "--"}),
                    testing::UnorderedElementsAreArray(long_flags(name)));
    }
}

TEST_F(Help, BashCompletesValuesAndPaths) {
    write_file(root / "miscue.toml", "not TOML, and not read");
    EXPECT_THAT(bash_offers({"run", "--suite", ""}), ElementsAre("quick", "full"));
    EXPECT_THAT(bash_offers({"run", "--suite", "=", "f"}), ElementsAre("full"));
    EXPECT_THAT(bash_offers({"run", "--profile", "deb"}), ElementsAre("debug"));
    EXPECT_THAT(bash_offers({"toolkits", "in"}), ElementsAre("install"));
    EXPECT_THAT(bash_offers({"run", "--out", ""}), ElementsAre("<dirnames>"));
    EXPECT_THAT(bash_offers({"check", "--json", "$(touch executed)"}), ElementsAre("<default>"));
    EXPECT_THAT(bash_offers({"check", "a.cu", "--", "--"}), ElementsAre("<default>"));
    EXPECT_THAT(bash_offers({"run", "-j", ""}), IsEmpty());
    EXPECT_FALSE(fs::exists(root / "executed"));
    EXPECT_THAT(miscue({"completion", "csh"}), exits_with(2));
}

TEST_F(Help, FishCompletesCommandsFlagsAndValues) {
    if (!find_program("fish", variables["PATH"])) GTEST_SKIP() << "there is no fish";
    write_file(root / "app.cu", "");
    EXPECT_THAT(fish_offers("miscue "), IsSupersetOf(commands()));
    EXPECT_THAT(fish_offers("miscue run --"), IsSupersetOf(long_flags("run")));
    EXPECT_THAT(fish_offers("miscue run --suite f"), ElementsAre("full"));
    EXPECT_THAT(fish_offers("miscue toolkits ins"), ElementsAre("install"));
    EXPECT_THAT(fish_offers("miscue check app"), ElementsAre("app.cu"));
}

TEST_F(Help, ZshCompletesCommandsFlagsAndValues) {
    if (!find_program("zsh", variables["PATH"])) GTEST_SKIP() << "there is no zsh";
    // zsh completes only on a terminal. Each line is typed with a tab, and then run.
    const std::string script = R"zsh(
        zmodload zsh/zpty
        zpty shell zsh -f -i
        zpty -w shell 'autoload compinit; compinit -u -D; source <(miscue completion zsh)'
        zpty -w shell 'miscue() { print -r -- "$*" >>typed }; print RE""ADY'
        zpty -r -m shell said '*READY*'
        for line; do zpty -w shell "$line"$'\t'; done
        zpty -w shell 'print DO""NE'
        zpty -r -m shell said '*DONE*'
        cat typed)zsh";
    write_file(root / "app.cu", "");
    variables["TERM"] = "xterm";
    EXPECT_THAT(offers_in(in_shell(
                    "zsh", {"-f", "-c", script, "zsh", "miscue che", "miscue run --suite f",
                            "miscue check --js", "miscue check app", "miscue toolkits ins"})),
                ElementsAre("check", "run --suite full", "check --json", "check app.cu",
                            "toolkits install"));
}

TEST_F(Help, OnlyATerminalGetsColourAndNoColorTurnsItOff) {
    constexpr const char* plain = "error: unknown command";
    EXPECT_THAT(miscue({"doctr"}).output, StartsWith(plain));
    EXPECT_THAT(on_terminal({"doctr"}), StartsWith("\x1b[1;31merror:\x1b[0m unknown command"));
    variables["NO_COLOR"] = "";
    EXPECT_THAT(on_terminal({"doctr"}), HasSubstr("\x1b"));
    variables["NO_COLOR"] = "1";
    EXPECT_THAT(on_terminal({"doctr"}), testing::AllOf(StartsWith(plain), Not(HasSubstr("\x1b"))));
    variables.erase("NO_COLOR");
    variables["TERM"] = "dumb";
    EXPECT_THAT(on_terminal({"doctr"}), StartsWith(plain));
}

}  // namespace
}  // namespace miscue::test
