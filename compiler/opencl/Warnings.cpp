// Prints Clang's messages, with one line for all those about constants, and less one that is wrong
// for kernels. After
//
//   local int total;  if (id == 0) total = 0;  barrier(...);
//
// Clang sees a path on which `total` is unset, though another work-item has set it.
#include "compiler/opencl/Frontend.h"
#include "compiler/opencl/OpenCL.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace {

/// Whether OpenCL declares the name only where there are doubles. A program may have its own.
bool needsDoubles(StringRef Name) {
    static const llvm::Regex Names("^(as_|convert_|atomic_)?double[0-9]*(_rt.)?$");
    return Names.match(Name);
}

bool needsVersion2(StringRef Name) {
    static const llvm::Regex Names("^((get_.*)?sub_group.*|work_group_.*|memory_(order|scope).*|(__"
                                   ")?generic|to_(global|local|private)|get_fence|ctz|"
                                   "get_(local|global)_linear_id|get_enqueued_local_size|"
                                   "atomic_(u?int|float|flag.*|init|load.*|store.*|exchange.*|"
                                   "compare_.*|fetch_.*|work_item_fence))$");
    return Names.match(Name);
}

class LogPrinter : public TextDiagnosticPrinter {
  public:
    LogPrinter(CompilerInstance &Clang, raw_ostream &Log, bool &NamesDouble)
        : TextDiagnosticPrinter(Log, &Clang.getDiagnosticOpts()), Clang(Clang), Log(Log),
          NamesDouble(NamesDouble) {}

  private:
    void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Message) override {
        if (Level >= DiagnosticsEngine::Error)
            NamesDouble |= needsDoubles(wordAt(Message.getLocation()));
        bool IsConstant = Message.getID() == diag::warn_double_const_requires_fp64;
        if (IsConstant && !Clang.getDiagnosticOpts().IgnoreWarnings &&
            !std::exchange(SawConstant, true))
            Log << placeOf(Message.getLocation())
                << ": note: constants without a suffix are floats, as the program never names "
                   "double\n";
        if (Level != DiagnosticsEngine::Note)
            Hushed = IsConstant ||
                     (Message.getID() == diag::warn_sometimes_uninit_var &&
                      isShared(DeclarationName::getFromOpaqueInteger(Message.getRawArg(0))));
        if (std::string Problem = Hushed ? "" : missingFeature(Level, Message); !Problem.empty()) {
            Log << placeOf(Message.getLocation()) << ": error: " << Problem << '\n';
            DiagnosticConsumer::HandleDiagnostic(Level, Message);
            Hushed = true;
        }
        if (!Hushed)
            TextDiagnosticPrinter::HandleDiagnostic(Level, Message);
    }

    /// A better text for an error that comes of a missing feature, or nothing.
    std::string missingFeature(DiagnosticsEngine::Level Level, const Diagnostic &Message) {
        if (Level < DiagnosticsEngine::Error || Message.getLocation().isInvalid())
            return "";
        SmallString<128> Buffer;
        Message.FormatDiagnostic(Buffer);
        StringRef Text = Buffer;
        std::string Name = wordAt(Message.getLocation());
        if (Message.getID() == diag::err_ovl_ambiguous_call &&
            (StringRef(Name).starts_with("atom_") || StringRef(Name).starts_with("atomic_")))
            return heddle::explainAbsence("atomic_long");
        if (Message.getID() == diag::err_opencl_global_invalid_addr_space)
            return heddle::explainAbsence("global variable");
        if (Text.contains("half' is not allowed"))
            return heddle::explainAbsence("half");
        if (!Text.contains("undeclared") && !Text.contains("unknown type name") &&
            !Text.contains("does not support the"))
            return "";
        std::string Problem = heddle::explainAbsence(Name);
        if (Problem.empty() && Clang.getLangOpts().getOpenCLCompatibleVersion() < 200 &&
            needsVersion2(Name))
            return "'" + Name +
                   "' is not in OpenCL C 1.2; build with -cl-std=CL2.0 or -cl-std=CL3.0";
        return Problem;
    }

    std::string placeOf(SourceLocation At) const {
        PresumedLoc Place = Clang.getSourceManager().getPresumedLoc(At);
        return (Twine(Place.getFilename()) + ":" + Twine(Place.getLine()) + ":" +
                Twine(Place.getColumn()))
            .str();
    }

    std::string wordAt(SourceLocation At) const {
        SmallString<32> Buffer;
        if (At.isInvalid())
            return "";
        const SourceManager &Sources = Clang.getSourceManager();
        return Lexer::getSpelling(Sources.getSpellingLoc(At), Buffer, Sources, Clang.getLangOpts())
            .str();
    }

    /// The warning comes at the end of its function, which is then the program's latest.
    bool isShared(DeclarationName Name) {
        const Decl *From =
            Function ? Function : *Clang.getASTContext().getTranslationUnitDecl()->decls_begin();
        for (const Decl *D = From; D; D = D->getNextDeclInContext())
            if (isa<FunctionDecl>(D) && !D->isImplicit())
                Function = cast<FunctionDecl>(D);
        return Function && llvm::any_of(Function->decls(), [&](const Decl *D) {
                   const auto *Variable = dyn_cast<VarDecl>(D);
                   return Variable && Variable->getDeclName() == Name &&
                          Variable->getType().getAddressSpace() == LangAS::opencl_local;
               });
    }

    CompilerInstance &Clang;
    raw_ostream &Log;
    bool &NamesDouble;
    const FunctionDecl *Function = nullptr;
    bool Hushed = false, SawConstant = false;
};

} // namespace

DiagnosticConsumer *heddle::createLogPrinter(CompilerInstance &Clang, raw_ostream &Log,
                                             bool &NamesDouble) {
    return new LogPrinter(Clang, Log, NamesDouble);
}
