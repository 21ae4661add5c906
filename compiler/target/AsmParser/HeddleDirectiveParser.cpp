// The assembler directives that make a runnable kernel of some code. See
// docs/reference/assembly.md.
#include "compiler/mc/Tools.h"
#include "llvm/MC/MCParser/MCAsmLexer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace heddle;

static std::optional<uint32_t> indexOf(ArrayRef<StringRef> Names, StringRef Name) {
    const auto *Found = find(Names, Name.lower());
    return Found == Names.end() ? std::nullopt : std::optional<uint32_t>(Found - Names.begin());
}

bool DirectiveParser::more() {
    return Parser.parseOptionalToken(AsmToken::Comma);
}

bool DirectiveParser::parseText(std::string &Text) {
    if (Parser.getTok().is(AsmToken::String))
        return Parser.parseEscapedString(Text);
    Text = Parser.getTok().getString();
    return Parser.parseToken(AsmToken::Identifier, "expected a name or a string");
}

bool DirectiveParser::parseNumber(uint32_t &Number, uint32_t Least, uint32_t Most) {
    SMLoc At = Parser.getTok().getLoc();
    int64_t Value = 0;
    if (Parser.parseAbsoluteExpression(Value))
        return true;
    Number = Value;
    return Parser.check(Value < Least || Value > Most, At,
                        "expected a number from " + Twine(Least) + " to " + Twine(Most));
}

bool DirectiveParser::parseFreedoms() {
    do {
        std::optional<uint32_t> Bit = indexOf(FreedomNames, Parser.getTok().getString());
        if (!Bit)
            return Parser.TokError("expected order, lanes or groups");
        K.Freedoms |= 1u << *Bit;
        Parser.Lex();
    } while (more());
    return Parser.check(!(K.Freedoms & HD_FREE_ORDER), "the other freedoms need order too");
}

bool DirectiveParser::parseArgumentQualifier(hd_binary_argument &Fields) {
    StringRef Word = Parser.getTok().getString();
    if (std::optional<uint32_t> Access = indexOf(AccessNames, Word))
        Fields.access = *Access;
    else if (std::optional<uint32_t> Bit = indexOf(QualifierNames, Word))
        Fields.qualifiers |= 1u << *Bit;
    else
        return Parser.TokError("expected a qualifier, such as const or read_only");
    Parser.Lex();
    return false;
}

bool DirectiveParser::parseArgument() {
    KernelArgument Argument;
    hd_binary_argument &Fields = Argument.Fields;
    if (parseText(Argument.Name) || Parser.parseComma())
        return true;
    std::optional<uint32_t> Kind = indexOf(ArgumentKinds, Parser.getTok().getString());
    if (!Kind)
        return Parser.TokError("expected value, global, constant, local, image or sampler");
    Parser.Lex();
    Fields.kind = *Kind;
    Fields.size = Fields.alignment = WordBytes;
    bool IsValue = *Kind == HD_ARGUMENT_VALUE;
    if ((more() &&
         parseNumber(Fields.size, IsValue ? 0 : WordBytes, IsValue ? UINT16_MAX : WordBytes)) ||
        (more() && parseNumber(Fields.alignment, 1)) ||
        Parser.check(!isPowerOf2_32(Fields.alignment), "the alignment must be a power of two") ||
        (more() && parseText(Argument.TypeName)))
        return true;
    while (more())
        if (parseArgumentQualifier(Fields))
            return true;
    K.addArgument(std::move(Argument));
    return false;
}

bool DirectiveParser::parseLiteral() {
    std::optional<unsigned> Word = numberAfter('c', Parser.getTok().getString());
    if (!Word || *Word < K.firstLiteralWord() || *Word >= HD_BANK_WORDS)
        return Parser.TokError("expected a free word of the bank, c" + Twine(K.firstLiteralWord()) +
                               " to c" + Twine(HD_BANK_WORDS - 1));
    Parser.Lex();
    const MCExpr *Value = nullptr;
    if (Parser.parseComma() || Parser.parseExpression(Value))
        return true;
    emitLiteral(Parser.getStreamer(), *Word, Value);
    return false;
}

bool DirectiveParser::parseNamed(char Prefix, uint32_t &Number) {
    std::optional<unsigned> Found = numberAfter(Prefix, Parser.getTok().getString());
    if (!Found)
        return Parser.TokError("expected " + Twine(Prefix) + " and a number");
    Number = *Found;
    Parser.Lex();
    return false;
}

bool DirectiveParser::parseUniform() {
    SMLoc At = Parser.getTok().getLoc();
    uint32_t Index = 0;
    if (parseNamed('u', Index) || Parser.parseComma() ||
        Parser.check(Index != K.Uniforms.size(), At,
                     "the next uniform is u" + Twine(K.Uniforms.size())) ||
        Parser.check(Index >= HD_MAX_UNIFORMS, At,
                     "a kernel may have " + Twine(HD_MAX_UNIFORMS) + " uniforms"))
        return true;
    std::optional<uint32_t> Operation = indexOf(UniformOperations, Parser.getTok().getString());
    if (!Operation)
        return Parser.TokError("expected one of " + join(UniformOperations, ", "));
    Parser.Lex();
    hd_binary_uniform Uniform{*Operation, 0, {}};
    if (Parser.parseComma() || parseNumber(Uniform.bits, 1, 64))
        return true;
    for (auto [Kind, Operand] : zip(StringRef(hd_uniform_operands(*Operation)), Uniform.operands))
        if (Parser.parseComma() ||
            (Kind == 'n' ? parseNumber(Operand, 0, UINT32_MAX) : parseNamed(Kind, Operand)))
            return true;
    if (!hd_is_valid_uniform(&Uniform, Index, K.Arguments.size()) ||
        (*Operation == HD_UNIFORM_SET && Uniform.operands[0] < K.firstUniformWord()))
        return Parser.Error(At,
                            "a uniform may use earlier uniforms and arguments, get words from c" +
                                Twine(HD_BANK_GROUP_WORDS) + " on, and set those from c" +
                                Twine(K.firstUniformWord()) + " to c" + Twine(HD_BANK_WORDS - 1));
    K.Uniforms.push_back(Uniform);
    return false;
}

/// Reads a type such as i32, f32x4 or p32.
static std::optional<hd_binary_value> valueType(StringRef Name) {
    std::optional<uint32_t> Kind = indexOf(ValueKinds, Name.take_front());
    StringRef Rest = Name.substr(1);
    uint32_t Bits = 0, Elements = 1;
    if (!Kind || Rest.consumeInteger(10, Bits) ||
        (Rest.consume_front_insensitive("x") && Rest.consumeInteger(10, Elements)))
        return std::nullopt;
    bool ValidBits =
        *Kind == HD_VALUE_INTEGER ? is_contained({8u, 16u, 32u, 64u}, Bits) : Bits == 32;
    if (!Rest.empty() || !ValidBits || !is_contained({1u, 2u, 3u, 4u, 8u, 16u}, Elements))
        return std::nullopt;
    return hd_binary_value{*Kind, Bits / 8, Elements};
}

bool DirectiveParser::parseFormat() {
    PrintFormat &Format = K.Formats.emplace_back();
    if (Parser.getTok().getString().equals_insensitive("indirect"))
        Parser.Lex();
    else if (Parser.parseEscapedString(Format.Text.emplace()))
        return true;
    while (more()) {
        std::optional<hd_binary_value> Value = valueType(Parser.getTok().getString());
        if (!Value)
            return Parser.TokError("expected a type, such as i32, i8x4, f32 or p32");
        Format.Values.push_back(*Value);
        Parser.Lex();
    }
    return false;
}

bool DirectiveParser::parseSourceLine() {
    SourceLine Row;
    if (parseText(Row.Function) || Parser.parseComma() || parseText(Row.File) ||
        Parser.parseComma() || parseNumber(Row.Line, 0, UINT32_MAX) || Parser.parseComma() ||
        parseNumber(Row.Column))
        return true;
    HasSourceLines = true;
    emitLine(Parser.getStreamer(), K, std::move(Row));
    return false;
}

void DirectiveParser::noteInstruction(SMLoc At) {
    if (HasSourceLines)
        return;
    const SourceMgr &Sources = Parser.getSourceManager();
    unsigned Buffer = Sources.FindBufferContainingLoc(At);
    auto [Line, Column] = Sources.getLineAndColumn(At, Buffer);
    StringRef File = Sources.getMemoryBuffer(Buffer)->getBufferIdentifier();
    emitLine(Parser.getStreamer(), K, {0, K.Name, File.str(), Line, Column});
}

std::optional<bool> DirectiveParser::parse(StringRef Directive) {
    bool Failed = false;
    if (Directive == ".kernel")
        Failed = Parser.check(!K.Name.empty(), ".kernel must start its line") || parseText(K.Name);
    else if (Directive == ".attributes")
        Failed = parseText(K.Attributes);
    else if (Directive == ".private_bytes")
        Failed = parseNumber(K.PrivateBytes) ||
                 Parser.check(K.PrivateBytes % WordBytes, "expected a multiple of 4");
    else if (Directive == ".local_bytes")
        Failed = parseNumber(K.LocalBytes);
    else if (Directive == ".group_size")
        Failed = parseNumber(K.GroupSize[0], 1) || Parser.parseComma() ||
                 parseNumber(K.GroupSize[1], 1) || Parser.parseComma() ||
                 parseNumber(K.GroupSize[2], 1);
    else if (Directive == ".free")
        Failed = parseFreedoms();
    else if (Directive == ".argument")
        Failed = parseArgument();
    else if (Directive == ".literal")
        Failed = parseLiteral();
    else if (Directive == ".uniform")
        Failed = parseUniform();
    else if (Directive == ".format")
        Failed = parseFormat();
    else if (Directive == ".source_line")
        Failed = parseSourceLine();
    else
        return std::nullopt;
    return Failed || Parser.parseEOL();
}
