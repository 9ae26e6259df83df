// The top level of a PTX file.
#include "simulator/ptx/syntax/tree.hpp"

#include "simulator/ptx/syntax/constants.hpp"
#include "simulator/ptx/syntax/declarations.hpp"
#include "simulator/ptx/syntax/function_parser.hpp"

namespace miscue::simulator::ptx {
namespace {

[[noreturn]] void fail_about(const TreeSymbol& symbol, std::uint32_t line, std::string_view what) {
    throw_syntax_error(line, in_backticks(symbol.name) + " " + std::string(what));
}

class TreeParser {
public:
    explicit TreeParser(std::string_view text) : lexer_(text) {}

    Tree parse() {
        if (!lexer_.accept(".version")) lexer_.fail_expecting("`.version`");
        lexer_.expect(Token::Kind::number, "a version");
        if (!lexer_.at(".target")) lexer_.fail_expecting("`.target`");
        while (!lexer_.at(Token::Kind::end)) parse_directive();
        resolve_aliases();
        place_symbols();
        return std::move(tree_);
    }

private:
    void parse_directive() {
        if (lexer_.accept(".target")) {
            do {
                lexer_.expect(Token::Kind::word, "a target");
            } while (lexer_.accept(','));
        } else if (lexer_.accept(".address_size")) {
            tree_.address_size = parse_count(lexer_);
        } else if (lexer_.accept(".file")) {
            parse_file_directive(lexer_, tree_);
        } else if (lexer_.accept(".pragma")) {
            parse_pragma(lexer_);
        } else if (lexer_.accept(".section")) {
            while (lexer_.accept(Token::Kind::directive)) continue;
            lexer_.skip_braces();
        } else if (lexer_.accept(".alias")) {
            const std::uint32_t alias = parse_symbol();
            lexer_.expect(',');
            aliases_.emplace_back(alias, parse_symbol());
            lexer_.expect(';');
        } else {
            const Token first = lexer_.peek();
            const bool is_extern = parse_linkage(lexer_);
            if (lexer_.at(".entry") || lexer_.at(".func")) return add_function();
            add_variables(first, is_extern);
        }
    }

    std::uint32_t parse_symbol() {
        const std::uint32_t line = lexer_.peek().line;
        return tree_.mention(lexer_.expect(Token::Kind::word, "a name"), line);
    }

    void add_function() {
        auto function = std::make_shared<Function>(parse_function(lexer_, tree_));
        const std::uint32_t index = tree_.mention(function->name, function->line);
        TreeSymbol& symbol = tree_.symbols[index];
        const bool defined = symbol.function && symbol.function->has_body;
        if (symbol.variable || (defined && function->has_body)) {
            fail_about(symbol, function->line, "is defined twice");
        }
        if (!defined) symbol.function = std::move(function);
    }

    void add_variables(const Token& first, bool is_extern) {
        const DeclarationHead head = parse_declaration_head(lexer_);
        do {
            auto variable = std::make_unique<Declaration>(parse_declarator(lexer_, tree_, head));
            variable->is_extern = is_extern;
            variable->text = lexer_.text_from(first);
            const std::uint32_t index = tree_.mention(variable->name, first.line);
            TreeSymbol& symbol = tree_.symbols[index];
            const bool defined = symbol.variable && !symbol.variable->is_extern;
            if (symbol.function || (defined && !is_extern)) {
                fail_about(symbol, first.line, "is defined twice");
            }
            if (!defined) symbol.variable = std::move(variable);
        } while (lexer_.accept(','));
        lexer_.expect(';');
    }

    void resolve_aliases() {
        for (const auto& [alias, original] : aliases_) {
            TreeSymbol& symbol = tree_.symbols[alias];
            if (symbol.variable || !tree_.symbols[original].function) {
                fail_about(symbol, symbol.first_line, "is an alias, but not of a function");
            }
            symbol.function = tree_.symbols[original].function;
        }
    }

    void place_symbols() {
        AddressPlanner functions(function_addresses);
        AddressPlanner globals(variable_addresses);
        AddressPlanner constants(window_of(Space::constant));
        for (TreeSymbol& symbol : tree_.symbols) {
            const Declaration* variable = symbol.variable.get();
            if (symbol.function) {
                symbol.address = functions.place(0);
            } else if (variable == nullptr) {
                if (!symbol.name.starts_with('%')) {
                    fail_about(symbol, symbol.first_line, "is not declared");
                }
            } else if (variable->space == Space::global || variable->space == Space::constant) {
                AddressPlanner& planner = variable->space == Space::global ? globals : constants;
                symbol.address = planner.place(variable->size, variable->alignment);
            }
        }
    }

    Lexer lexer_;
    Tree tree_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> aliases_;
};

}  // namespace

Tree parse_tree(std::string_view text) {
    return TreeParser(text).parse();
}

}  // namespace miscue::simulator::ptx
