// Clang works out constant expressions with denormals, which the machine flushes. So the denormal
// constants that go into or come out of arithmetic are replaced in the syntax tree.
//
//   1e-20f * 1e-20f * 1e30f   ->   0.0f * 1e30f
//
// One that is only stored or passed on keeps its bits, as it does on the machine.
#include "compiler/opencl/Frontend.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace {

class DenormalFlusher : public ASTConsumer {
    void Initialize(ASTContext &Given) override {
        Context = &Given;
    }

    bool HandleTopLevelDecl(DeclGroupRef Group) override {
        for (Decl *D : Group) {
            if (auto *Variable = dyn_cast<VarDecl>(D); Variable && Variable->hasInit())
                flushWithin(*Variable->getInitAddress());
            else if (Stmt *Body = D->getBody())
                flushWithin(Body);
            forgetValue(D);
        }
        return true;
    }

    /// Clang may have worked out the variable's value already, for a warning.
    static void forgetValue(Decl *D) {
        if (auto *Variable = dyn_cast<VarDecl>(D))
            if (EvaluatedStmt *Known = Variable->getEvaluatedStmt())
                Known->WasEvaluated = false;
    }

    static bool isArithmetic(const Stmt &S) {
        const auto *Operator = dyn_cast<BinaryOperator>(&S);
        return Operator && (Operator->isMultiplicativeOp() || Operator->isAdditiveOp());
    }

    static bool flushesOperands(const Stmt &S) {
        if (const auto *Operator = dyn_cast<BinaryOperator>(&S))
            return isArithmetic(S) || Operator->isComparisonOp() || Operator->isLogicalOp();
        if (const auto *Operator = dyn_cast<UnaryOperator>(&S))
            return Operator->getOpcode() == UO_LNot;
        const auto *Cast = dyn_cast<CastExpr>(&S);
        return Cast && Cast->getCastKind() == CK_FloatingToBoolean;
    }

    /// The expression that a statement or `?:` tests, which Clang does not convert to bool.
    static const Expr *conditionOf(const Stmt &S) {
        if (const auto *Choice = dyn_cast<ConditionalOperator>(&S))
            return Choice->getCond();
        if (const auto *If = dyn_cast<IfStmt>(&S))
            return If->getCond();
        if (const auto *While = dyn_cast<WhileStmt>(&S))
            return While->getCond();
        if (const auto *Do = dyn_cast<DoStmt>(&S))
            return Do->getCond();
        const auto *For = dyn_cast<ForStmt>(&S);
        return For ? For->getCond() : nullptr;
    }

    /// Returns false if `S` cannot be a constant, which spares long sums from being tried at each
    /// term.
    bool flushWithin(Stmt *&S) {
        bool AllConstant = true;
        for (Stmt *&Child : S->children()) {
            if (!Child)
                continue;
            bool IsConstant = flushWithin(Child);
            if (IsConstant && !isArithmetic(*Child) &&
                (flushesOperands(*S) || Child == conditionOf(*S)))
                IsConstant = flush(Child);
            AllConstant &= IsConstant;
        }
        if (auto *Declarations = dyn_cast<DeclStmt>(S))
            llvm::for_each(Declarations->decls(), forgetValue);
        return !isArithmetic(*S) || (AllConstant && flush(S));
    }

    /// Returns false for a float that is no constant.
    bool flush(Stmt *&S) {
        auto *E = cast<Expr>(S);
        if (!E->getType()->hasFloatingRepresentation() || E->isInstantiationDependent())
            return true;
        Expr::EvalResult Result;
        if (!E->EvaluateAsRValue(Result, *Context) || Result.HasSideEffects)
            return false;
        const auto *Vector = E->getType()->getAs<VectorType>();
        ArrayRef<APValue> Values = Result.Val;
        if (Result.Val.isVector())
            Values = {&Result.Val.getVectorElt(0), Vector->getNumElements()};
        if (llvm::none_of(Values, [](const APValue &V) {
                return V.isFloat() && V.getFloat().isDenormal() &&
                       &V.getFloat().getSemantics() == &llvm::APFloat::IEEEsingle();
            }))
            return true;

        SmallVector<Expr *> Literals;
        for (const APValue &Value : Values) {
            llvm::APFloat Number = Value.getFloat();
            if (Number.isDenormal())
                Number = llvm::APFloat::getZero(Number.getSemantics(), Number.isNegative());
            Literals.push_back(FloatingLiteral::Create(
                *Context, Number, /*isexact=*/true,
                Vector ? Vector->getElementType() : E->getType(), E->getExprLoc()));
        }
        Expr *Flushed = Literals.front();
        if (Vector) {
            Flushed =
                new (*Context) InitListExpr(*Context, E->getBeginLoc(), Literals, E->getEndLoc());
            Flushed->setType(E->getType());
        }
        S = Flushed;
        return true;
    }

    ASTContext *Context = nullptr;
};

} // namespace

std::unique_ptr<ASTConsumer> heddle::createDenormalFlusher() {
    return std::make_unique<DenormalFlusher>();
}
