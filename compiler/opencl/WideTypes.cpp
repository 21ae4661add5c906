// Code from C names types that are wider than the machine's, and seldom needs their width.
#include "compiler/opencl/Frontend.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

/// OpenCL reserves `long long` for 128 bits. As the very type `long`, it also fits the built-in
/// functions, and mixes with vectors.
static void narrowLongLong(ASTContext &Context, TargetInfo &Target) {
    Target.LongLongWidth = Target.LongWidth;
    Target.LongLongAlign = Target.LongAlign;
    Context.LongLongTy = Context.LongTy;
    Context.UnsignedLongLongTy = Context.UnsignedLongTy;
}

/// Like a constant without a suffix, a function of doubles stands for that of floats
/// unless there are doubles.
static void narrowFunctions(ASTContext &Context, bool HasDoubles) {
    const Builtin::Context &Table = Context.BuiltinInfo;
    for (unsigned Id = Builtin::NotBuiltin + 1; Id < Builtin::FirstTSBuiltin; ++Id) {
        StringRef Name = Table.getName(Id);
        if (!Name.starts_with("__builtin_") || !StringRef(Table.getTypeString(Id)).contains('d'))
            continue;
        bool IsLong = StringRef(Table.getTypeString(Id)).contains("Ld");
        auto Narrow = Context.Idents.find((Name.drop_back(IsLong) + (HasDoubles ? "" : "f")).str());
        if (Narrow != Context.Idents.end() && Narrow->second->getBuiltinID())
            Context.Idents.get(Name).setBuiltinID(Narrow->second->getBuiltinID());
    }
}

void heddle::narrowWideTypes(CompilerInstance &Clang, bool HasDoubles) {
    narrowLongLong(Clang.getASTContext(), Clang.getTarget());
    narrowFunctions(Clang.getASTContext(), HasDoubles);
}
