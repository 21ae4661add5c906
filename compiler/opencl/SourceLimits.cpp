// Measures a source while Clang reads it. Counting tokens, and not nodes of the syntax tree, stops
// the build before Clang has spent its time or its stack on them.
#include "compiler/Limits.h"
#include "compiler/Program.h"
#include "compiler/driver/Guard.h"
#include "compiler/opencl/Frontend.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace heddle;

namespace {

class SourceMeter : public PPCallbacks {
  public:
    SourceMeter(Preprocessor &Source, bool &NamesDouble)
        : Source(Source), NamesDouble(NamesDouble) {}

    /// Prints the place of the last token.
    void operator()(raw_ostream &Out) const {
        if (PresumedLoc At = Source.getSourceManager().getPresumedLoc(Last); At.isValid())
            Out << At.getFilename() << ':' << At.getLine() << ':' << At.getColumn();
    }

    /// Sees the tokens of directives and of macros' arguments too, which the parser never does.
    void count(const Token &Next) {
        if (Next.isNot(tok::eof) && Next.getLocation().isValid())
            Last = Next.getLocation();
        require(++Tokens, limits::Tokens, "tokens in a source, with its macros expanded",
                "use loops in place of macros that repeat, and pass large tables in buffers");
        if (!Next.isAnnotation())
            require(Next.getLength(), limits::SourceBytes, "bytes in a token",
                    "look for a macro that pastes or quotes its own result");
        if (Source.getTokenCount() != ParsedTokens) {
            ParsedTokens = Source.getTokenCount();
            followNesting(Next.getKind());
            NamesDouble |= Next.is(tok::kw_double);
        }
    }

    void LexedFileChanged(FileID File, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind,
                          FileID, SourceLocation) override {
        if (Reason == LexedFileChangeReason::ExitFile) {
            --IncludeDepth;
            return;
        }
        const char *Cure = "give each header an include guard";
        require(++IncludeDepth, limits::IncludeDepth, "nested #include files", Cure);
        require(++Includes, limits::Includes, "#include files in a source", Cure);
        Bytes += Source.getSourceManager().getFileIDSize(File);
        require(Bytes, limits::SourceBytes, "bytes in a source and the files that it includes",
                "pass large tables in buffers");
    }

    void MacroExpands(const Token &, const MacroDefinition &, SourceRange Use,
                      const MacroArgs *) override {
        Last = Use.getBegin();
        require(++Expansions, limits::MacroExpansions, "macro expansions in a source",
                "use loops in place of macros that repeat");
    }

    void EndOfMainFile() override {
        setPlaceFinder(nullptr);
    }

  private:
    /// Upper bounds for the depth of the syntax tree at a token.
    struct Depth {
        unsigned Statements = 0, Operators = 0, LogicalOperators = 0;
    };

    void require(uint64_t Count, uint64_t Limit, const char *What, const char *Cure) const {
        if (Count <= Limit)
            return;
        std::string Place;
        llvm::raw_string_ostream Out(Place);
        (*this)(Out);
        failAt(Place.empty() ? "heddle-cc" : Place,
               "this is past the limit of " + Twine(Limit) + " " + What + "; " + Cure);
    }

    void followNesting(tok::TokenKind Kind) {
        Depth Outer = Brackets.empty() ? Depth() : Brackets.back();
        if (std::exchange(StatementEnded, false) && Kind != tok::kw_else)
            Now = Outer;
        switch (Kind) {
        case tok::kw_if:
        case tok::kw_for:
        case tok::kw_while:
        case tok::kw_do:
        case tok::kw_switch:
            require(++Now.Statements, limits::StatementDepth,
                    "nested statements, where each 'else if' is one",
                    "use a switch or a table, or move some into a function");
            break;
        case tok::l_paren:
        case tok::l_square:
            countOperator();
            [[fallthrough]];
        case tok::l_brace:
            Brackets.push_back(Now);
            require(Brackets.size(), limits::BracketDepth, "nested brackets",
                    "move the inner parts into variables or functions");
            break;
        case tok::r_brace:
            StatementEnded = true;
            [[fallthrough]];
        case tok::r_paren:
        case tok::r_square:
            Now = Outer;
            if (!Brackets.empty())
                Brackets.pop_back();
            break;
        case tok::semi:
            StatementEnded = true;
            countInSource();
            [[fallthrough]];
        case tok::comma:
        case tok::kw_else:
            Now = {Now.Statements, Outer.Operators, Outer.LogicalOperators};
            break;
        case tok::ampamp:
        case tok::pipepipe:
            require(++Now.LogicalOperators, limits::LogicalOperators, "&& and || in one expression",
                    "split it into several statements");
            [[fallthrough]];
        default:
            if (tok::getPunctuatorSpelling(Kind))
                countOperator();
        }
    }

    void countOperator() {
        require(++Now.Operators, limits::ExpressionOperators, "operators in one expression",
                "split it into several statements");
        countInSource();
    }

    void countInSource() {
        require(++Operators, limits::Operators, "operators and statements in a source",
                "use loops and functions in place of repeated code");
    }

    Preprocessor &Source;
    bool &NamesDouble;
    SourceLocation Last;
    uint64_t Bytes = 0;
    unsigned Tokens = 0, ParsedTokens = 0, Operators = 0, Expansions = 0, Includes = 0,
             IncludeDepth = 0;
    Depth Now;
    /// The depth at each bracket that is open.
    std::vector<Depth> Brackets;
    /// Unless `else` follows.
    bool StatementEnded = false;
};

} // namespace

void heddle::enforceSourceLimits(Preprocessor &Source, bool &NamesDouble) {
    auto Meter = std::make_unique<SourceMeter>(Source, NamesDouble);
    Source.setPreprocessToken(true);
    Source.setTokenWatcher([&Meter = *Meter](const Token &Next) { Meter.count(Next); });
    setPlaceFinder(*Meter);
    Source.addPPCallbacks(std::move(Meter));
}
