#include "simulator/ptx/syntax/operand_parser.hpp"

#include "simulator/ptx/syntax/constants.hpp"

namespace miscue::simulator::ptx {
namespace {

/// What `.x` and its kin pick from a vector register. Any other selector is not modelled.
Term select_element(const Scopes::Meaning& vector, std::string_view selector) {
    const std::size_t element = std::string_view("xyzwrgba").find(selector);
    if (selector.size() != 1 || element == std::string_view::npos || vector.parts == 1 ||
        element % 4 >= vector.parts) {
        return {};
    }
    Term term = vector.term;
    term.index += element % 4;
    return term;
}

}  // namespace

Argument OperandParser::parse_argument(bool in_call) {
    Argument argument{.first_term = next_term()};
    if (lexer_.accept('[')) {
        argument.shape = Argument::Shape::address;
        parse_address();
    } else if (in_call && lexer_.accept('(')) {
        argument.shape = Argument::Shape::list;
        if (!lexer_.at(')')) parse_list();
        lexer_.expect(')');
    } else {
        if (lexer_.accept('{')) {
            argument.shape = Argument::Shape::vector;
            parse_list();
            lexer_.expect('}');
        } else {
            parse_term();
            if (next_term() > argument.first_term + 1) argument.shape = Argument::Shape::vector;
        }
        if (lexer_.accept('|')) {
            argument.shape = Argument::Shape::pair;
            parse_term();
        }
    }
    argument.term_count = next_term() - argument.first_term;
    return argument;
}

Argument OperandParser::parse_list() {
    const std::uint32_t first = next_term();
    do {
        parse_term();
    } while (lexer_.accept(','));
    return {Argument::Shape::list, first, next_term() - first};
}

void OperandParser::parse_address() {
    parse_term();
    // Textures and tensors have coordinates here.
    while (lexer_.accept(',')) {
        if (lexer_.accept('{')) {
            parse_list();
            lexer_.expect('}');
        } else {
            parse_term();
        }
    }
    lexer_.expect(']');
    if (lexer_.accept(".unified")) function_.terms.emplace_back();
}

void OperandParser::parse_term() {
    const bool negated = lexer_.accept('!');
    if (lexer_.at(Token::Kind::word) && !lexer_.at("WARP_SZ")) return parse_name(negated);
    if (lexer_.at('-')) {
        // `vmad` can negate a register.
        Lexer ahead = lexer_;
        ahead.take();
        if (ahead.at(Token::Kind::word) && !ahead.at("WARP_SZ")) {
            lexer_.take();
            lexer_.take();
            function_.terms.emplace_back();
            return;
        }
    }
    function_.terms.push_back(parse_constant(lexer_));
    function_.terms.back().negated = negated;
}

void OperandParser::parse_name(bool negated) {
    const Token name = lexer_.take();
    const std::size_t dot = name.text.find('.');
    Scopes::Meaning meaning;
    if (const auto found = scopes_.find(name.text.substr(0, dot))) {
        meaning = *found;
        if (dot != std::string_view::npos)
            meaning = {select_element(*found, name.text.substr(dot + 1))};
    } else if (name.text == "_") {
        meaning.term.kind = Term::Kind::sink;
    } else if (scopes_.overruns_range(name.text) && name.text.starts_with('%')) {
        throw_syntax_error(name.line, in_backticks(name.text) + " is not declared");
    } else {
        pending_.push_back({next_term(), scopes_.current(), name});
    }
    meaning.term.negated = negated;
    meaning.term.value = parse_offset(lexer_);
    if (lexer_.accept('[')) {
        // An element of an array, which compilers do not write and which is not modelled.
        while (!lexer_.at(']') && !lexer_.at(';') && !lexer_.at(Token::Kind::end)) lexer_.take();
        lexer_.expect(']');
        function_.terms.push_back(meaning.term);
        meaning = {};
    }
    for (unsigned part = 0; part < meaning.parts; ++part, ++meaning.term.index) {
        function_.terms.push_back(meaning.term);
    }
}

void OperandParser::resolve_names() {
    for (const auto& [index, scope, name] : pending_) {
        Term& term = function_.terms[index];
        if (const auto label = scopes_.find_label(name.text, scope)) {
            term.kind = Term::Kind::label;
            term.index = *label;
        } else {
            term.index = tree_.mention(name.text, name.line);
            const bool special = name.text.starts_with('%') && !tree_.symbols[term.index].variable;
            term.kind = special ? Term::Kind::special : Term::Kind::symbol;
        }
    }
}

}  // namespace miscue::simulator::ptx
