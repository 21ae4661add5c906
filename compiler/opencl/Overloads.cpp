// Lets a program's function share its name with built-in ones.
//
// Clang looks in its table of built-in functions only for a name that it does not know, so the
// program's would hide them all. Here they are put back in scope for the length of each function
// body. Between definitions the whole table is out of sight, and cannot conflict with a
// declaration.
#include "compiler/opencl/Frontend.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace {

bool isNumber(const ParmVarDecl *P) {
    return P->getType()->isRealType();
}

bool isVector(const ParmVarDecl *P) {
    return P->getType()->isVectorType();
}

class OverloadJoiner : public SemaConsumer, ASTMutationListener {
  public:
    explicit OverloadJoiner(CompilerInstance &Clang) : Language(Clang.getLangOpts()) {}

  private:
    void InitializeSema(Sema &Given) override {
        S = &Given;
        Language.DeclareOpenCLBuiltins = false;
    }

    ASTMutationListener *GetASTMutationListener() override {
        return this;
    }

    void AddedVisibleDecl(const DeclContext *, const Decl *D) override {
        if (D->isImplicit() || !isa<FunctionDecl, VarDecl>(D) ||
            !D->getLexicalDeclContext()->isFileContext())
            return;
        Language.DeclareOpenCLBuiltins = true;
        const auto *Own = dyn_cast<FunctionDecl>(D);
        if (!Own || Own->isInvalidDecl())
            return;
        withdraw();
        if (Seen.insert(Own->getIdentifier()).second)
            findBuiltins(*Own);
        llvm::erase_if(Builtins, [&](FunctionDecl *Builtin) { return replaces(*Own, *Builtin); });
        for (FunctionDecl *Builtin : Builtins)
            S->IdResolver.AddDecl(Builtin);
        InScope = true;
    }

    bool HandleTopLevelDecl(DeclGroupRef) override {
        Language.DeclareOpenCLBuiltins = false;
        withdraw();
        return true;
    }

    void withdraw() {
        if (std::exchange(InScope, false))
            for (FunctionDecl *Builtin : llvm::reverse(Builtins))
                S->IdResolver.RemoveDecl(Builtin);
    }

    void findBuiltins(const FunctionDecl &Own) {
        // Those of C, such as printf, are not in the table.
        if (Own.getIdentifier()->getBuiltinID())
            return;
        LookupResult Found(*S, Own.getDeclName(), Own.getLocation(), Sema::LookupOrdinaryName);
        Found.suppressDiagnostics();
        S->LookupBuiltin(Found);
        for (NamedDecl *Builtin : Found)
            Builtins.push_back(cast<FunctionDecl>(Builtin));
    }

    bool holdsValuesOf(QualType Wide, QualType Narrow) const {
        if (Wide->isRealFloatingType())
            return Narrow->isRealType();
        return Wide->isIntegerType() && Narrow->isIntegerType() &&
               S->Context.getIntWidth(Wide) >= S->Context.getIntWidth(Narrow);
    }

    /// A function that is not `overloadable` was written as C, whose callers count on conversions:
    /// with a `uint rotate(uint, uint)`, `rotate(x, 5)` must not be ambiguous.
    bool replaces(const FunctionDecl &Own, const FunctionDecl &Builtin) const {
        auto Covers = [&](const ParmVarDecl *Ours, const ParmVarDecl *Theirs) {
            return S->Context.hasSameUnqualifiedType(Ours->getType(), Theirs->getType()) ||
                   (!Own.hasAttr<OverloadableAttr>() &&
                    holdsValuesOf(Ours->getType(), Theirs->getType()));
        };
        if (Own.getIdentifier() != Builtin.getIdentifier() ||
            Own.param_size() != Builtin.param_size())
            return false;
        // `clamp(int2, int, int)` would rival it for `clamp(x, 0, 1)`. The one of three vectors
        // takes the same calls.
        if (!Own.hasAttr<OverloadableAttr>() && llvm::all_of(Own.parameters(), isNumber) &&
            llvm::any_of(Builtin.parameters(), isNumber) &&
            llvm::any_of(Builtin.parameters(), isVector) &&
            llvm::all_of(Builtin.parameters(), [](auto *P) { return isNumber(P) || isVector(P); }))
            return true;
        return std::equal(Own.param_begin(), Own.param_end(), Builtin.param_begin(), Covers);
    }

    LangOptions &Language;
    Sema *S = nullptr;
    llvm::DenseSet<const IdentifierInfo *> Seen;
    /// Those whose names the program has used for its own functions.
    std::vector<FunctionDecl *> Builtins;
    bool InScope = false;
};

} // namespace

std::unique_ptr<ASTConsumer> heddle::createOverloadJoiner(CompilerInstance &Clang) {
    return std::make_unique<OverloadJoiner>(Clang);
}
