// Rewrites the expressions for which Clang would generate wrong code that cannot be mended later.
#include "compiler/opencl/Frontend.h"
#include "compiler/opencl/OpenCL.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace {

class ExpressionRewriter : public ASTConsumer {
    void Initialize(ASTContext &Given) override {
        Context = &Given;
    }

    bool HandleTopLevelDecl(DeclGroupRef Group) override {
        for (Decl *D : Group)
            if (auto *F = dyn_cast<FunctionDecl>(D); F && F->doesThisDeclarationHaveABody())
                rewriteWithin(F->getBody());
        return true;
    }

    void rewriteWithin(Stmt *Body) {
        for (SmallVector<Stmt *> Left = {Body}; !Left.empty();) {
            Stmt *S = Left.pop_back_val();
            const auto *E = dyn_cast_or_null<Expr>(S);
            if (!S || isa<ConstantExpr>(S) || (E && E->isInstantiationDependent()))
                continue;
            llvm::append_range(Left, S->children());
            if (auto *Operator = dyn_cast<BinaryOperator>(S);
                Operator && mayFoldToPoison(*Operator))
                Operator->setRHS(throughMemory(Operator->getRHS()));
            if (auto *Subscript = dyn_cast<ArraySubscriptExpr>(S))
                skipSwizzles(*Subscript);
            if (const auto *Call = dyn_cast<CallExpr>(S))
                refuseWideAtomic(*Call);
        }
    }

    /// For a pointer to a long, Clang would take the function of ints with a warning.
    void refuseWideAtomic(const CallExpr &Call) const {
        const FunctionDecl *Callee = Call.getDirectCallee();
        if (!Callee || !Callee->isImplicit() || !Callee->getIdentifier() ||
            !Callee->getName().starts_with("atom") || !Call.getNumArgs())
            return;
        QualType Object = Call.getArg(0)->IgnoreImpCasts()->getType()->getPointeeType();
        if (Object.isNull() || !Object->isScalarType() || Context->getTypeSize(Object) != 64)
            return;
        DiagnosticsEngine &Log = Context->getDiagnostics();
        Log.Report(Call.getExprLoc(), Log.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
            << heddle::explainAbsence("atomic_long");
    }

    static bool isVariable(const Expr *E) {
        const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenCasts());
        return Name && Name->isLValue() && !Name->getType().isConstQualified();
    }

    /// Clang folds `1 / 0` to poison, and with it all the constants around: `1 / 0 & 0` is not 0.
    bool mayFoldToPoison(const BinaryOperator &Operator) const {
        if ((Operator.getOpcode() != BO_Div && Operator.getOpcode() != BO_Rem) ||
            !Operator.getType()->hasIntegerRepresentation() || isVariable(Operator.getLHS()) ||
            isVariable(Operator.getRHS()))
            return false;
        Expr::EvalResult Divisor;
        return !Operator.getRHS()->EvaluateAsInt(Divisor, *Context) ||
               Divisor.Val.getInt().isZero() || Divisor.Val.getInt().isAllOnes();
    }

    /// `x` becomes `(int){x}`.
    Expr *throughMemory(Expr *E) const {
        QualType Type = E->getType().getUnqualifiedType();
        auto *Literal = new (*Context)
            CompoundLiteralExpr(E->getBeginLoc(), Context->getTrivialTypeSourceInfo(Type), Type,
                                VK_LValue, E, /*fileScope=*/false);
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the context owns it.
        return converted(Literal, Type, CK_LValueToRValue);
    }

    Expr *converted(Expr *E, QualType To, CastKind Kind) const {
        return ImplicitCastExpr::Create(*Context, To, Kind, E, nullptr, VK_PRValue, {});
    }

    /// Clang stores to `v.wy[i]` as if w and y were neighbours. It becomes `v[0x13 >> i * 4 & 15]`.
    void skipSwizzles(ArraySubscriptExpr &Subscript) const {
        SourceLocation At = Subscript.getExprLoc();
        QualType Long = Context->UnsignedLongTy;
        auto Number = [&](uint64_t Value) {
            return IntegerLiteral::Create(*Context, llvm::APInt(64, Value), Long, At);
        };
        auto Apply = [&](Expr *Left, BinaryOperatorKind Kind, Expr *Right) {
            return BinaryOperator::Create(*Context, Left, Right, Kind, Long, VK_PRValue,
                                          OK_Ordinary, At, {});
        };
        while (auto *Swizzle = dyn_cast<ExtVectorElementExpr>(Subscript.getLHS()->IgnoreParens())) {
            SmallVector<uint32_t> Components;
            Swizzle->getEncodedElementAccess(Components);
            uint64_t Digits = 0;
            for (uint32_t Component : llvm::reverse(Components))
                Digits = Digits << 4 | Component;
            Expr *Index = converted(Subscript.getRHS(), Long, CK_IntegralCast);
            Subscript.setRHS(Apply(Apply(Number(Digits), BO_Shr, Apply(Index, BO_Mul, Number(4))),
                                   BO_And, Number(15)));
            Expr *Vector = Swizzle->getBase();
            if (Swizzle->isArrow())
                Vector = UnaryOperator::Create(*Context, Vector, UO_Deref,
                                               Vector->getType()->getPointeeType(), VK_LValue,
                                               OK_Ordinary, At, /*CanOverflow=*/false, {});
            Subscript.setLHS(Vector);
        }
    }

    ASTContext *Context = nullptr;
};

} // namespace

std::unique_ptr<ASTConsumer> heddle::createExpressionRewriter() {
    return std::make_unique<ExpressionRewriter>();
}
