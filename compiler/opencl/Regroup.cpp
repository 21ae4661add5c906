// Rewrites that LLVM has no reason for, since it does not know that uniform operands are free.
//
//   x - q * n             ->   x + q * -n             one mad
//   x | y << 8 & 0xff00   ->   x | (y & 0xff) << 8    an and and a mad
//   (x + m) + n           ->   x + (m + n)
//   x >= 0 && x < n       ->   (uint)x < max(n, 0)
#include "compiler/opencl/Tuning.h"
#include "compiler/opencl/Uniformity.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace heddle;
using namespace llvm::PatternMatch;

namespace {

/// Enough for both ends of three dimensions, twice over.
constexpr unsigned MostTests = 12;

class Regrouper {
  public:
    Regrouper(Function &F, const Kernel &K)
        : Uniforms(F, K),
          B(F.getContext(), ConstantFolder(),
            IRBuilderCallbackInserter([this](Instruction *I) { Uniforms.add(*I); })) {}

    /// The instruction's replacement, or null.
    Value *rewrite(Instruction &I) {
        if (Uniforms.isUniform(&I))
            return nullptr;
        B.SetInsertPoint(&I);
        if (I.getType()->isIntegerTy(1))
            return joinRanges(I);
        if (!I.getType()->isIntegerTy(32) || !isa<BinaryOperator>(I))
            return nullptr;
        if (Value *Field = maskBeforeShift(I))
            return Field;
        return I.getOpcode() == Instruction::Sub ? addNegatedProduct(I) : gatherUniforms(I);
    }

  private:
    /// The varying and the uniform operand of such an operation, if nothing else uses it.
    std::optional<std::pair<Value *, Value *>> split(Value *V, unsigned Opcode) const {
        auto *I = dyn_cast<BinaryOperator>(V);
        if (!I || I->getOpcode() != Opcode || !I->hasOneUse())
            return std::nullopt;
        for (unsigned Side : {0, 1})
            if (Uniforms.isUniform(I->getOperand(Side)) &&
                !Uniforms.isUniform(I->getOperand(!Side)))
                return std::pair(I->getOperand(!Side), I->getOperand(Side));
        return std::nullopt;
    }

    Value *addNegatedProduct(Instruction &I) {
        auto Product = split(I.getOperand(1), Instruction::Mul);
        if (!Product || !isBeside(I.getOperand(1), I))
            return nullptr;
        Value *Negated = B.CreateNeg(Product->second);
        return B.CreateAdd(B.CreateMul(Product->first, Negated), I.getOperand(0));
    }

    Value *maskBeforeShift(Instruction &I) {
        Value *X = nullptr;
        const APInt *Shift = nullptr, *Mask = nullptr;
        if (!match(&I,
                   m_OneUse(m_And(m_OneUse(m_Shl(m_Value(X), m_APInt(Shift))), m_APInt(Mask)))) ||
            !match(I.user_back(), m_AddLike(m_Value(), m_Value())))
            return nullptr;
        return B.CreateShl(B.CreateAnd(X, Mask->lshr(*Shift)), *Shift);
    }

    /// Otherwise it may have been hoisted from a loop, and should stay there.
    static bool isBeside(const Value *Operand, const Instruction &I) {
        return cast<Instruction>(Operand)->getParent() == I.getParent();
    }

    Value *gatherUniforms(Instruction &I) {
        auto Opcode = Instruction::BinaryOps(I.getOpcode());
        for (unsigned Side : {0, 1})
            if (auto Inner = split(I.getOperand(Side), Opcode);
                Inner && I.isAssociative() && Uniforms.isUniform(I.getOperand(!Side)))
                return B.CreateBinOp(Opcode, Inner->first,
                                     B.CreateBinOp(Opcode, Inner->second, I.getOperand(!Side)));
        return nullptr;
    }

    static bool joins(Value *V, bool IsAnd, Value *&X, Value *&Y) {
        return IsAnd ? match(V, m_LogicalAnd(m_Value(X), m_Value(Y)))
                     : match(V, m_LogicalOr(m_Value(X), m_Value(Y)));
    }

    static void flatten(Value *V, bool IsAnd, SmallVectorImpl<Value *> &Tests, unsigned Depth = 0) {
        Value *X = nullptr, *Y = nullptr;
        if (Depth < MostTests && (!Depth || V->hasOneUse()) && joins(V, IsAnd, X, Y)) {
            flatten(X, IsAnd, Tests, Depth + 1);
            flatten(Y, IsAnd, Tests, Depth + 1);
        } else {
            Tests.push_back(V);
        }
    }

    /// A comparison of words, as `Left Predicate Right` with what varies on the left.
    struct Bound {
        CmpInst::Predicate Predicate;
        Value *Left, *Right;
    };

    /// A chain of `or` is read as the `and` of the opposite tests.
    std::optional<Bound> boundOf(Value *Test, bool IsAnd) const {
        auto *Compare = dyn_cast<ICmpInst>(Test);
        if (!Compare || !Compare->getOperand(0)->getType()->isIntegerTy(32))
            return std::nullopt;
        Bound Result = {IsAnd ? Compare->getPredicate() : Compare->getInversePredicate(),
                        Compare->getOperand(0), Compare->getOperand(1)};
        if (Uniforms.isUniform(Result.Left))
            Result = {CmpInst::getSwappedPredicate(Result.Predicate), Result.Right, Result.Left};
        return Uniforms.isUniform(Result.Right) ? std::optional(Result) : std::nullopt;
    }

    /// The values that a test finds not negative. LLVM tests several at once, with `or`.
    SmallVector<Value *> signsIn(Value *Test, bool IsAnd) const {
        std::optional<Bound> Lower = boundOf(Test, IsAnd);
        if (!Lower ||
            !((Lower->Predicate == CmpInst::ICMP_SGT && match(Lower->Right, m_AllOnes())) ||
              (Lower->Predicate == CmpInst::ICMP_SGE && match(Lower->Right, m_Zero()))))
            return {};
        SmallVector<Value *> Signs = {Lower->Left};
        Value *Other = nullptr;
        for (size_t Index = 0; Index < Signs.size() && Signs.size() < MostTests;)
            if (Value *First = nullptr;
                match(Signs[Index], m_OneUse(m_Or(m_Value(First), m_Value(Other))))) {
                Signs[Index] = First;
                Signs.push_back(Other);
            } else {
                ++Index;
            }
        return Signs;
    }

    Value *withinRange(const Bound &Upper, bool IsAnd) {
        bool Includes = Upper.Predicate == CmpInst::ICMP_SLE;
        Value *Last = B.CreateBinaryIntrinsic(Intrinsic::smax, Upper.Right, B.getInt32(-Includes));
        return B.CreateICmp(IsAnd ? CmpInst::ICMP_ULT : CmpInst::ICMP_UGE, Upper.Left,
                            Includes ? B.CreateAdd(Last, B.getInt32(1)) : Last);
    }

    Value *joinRanges(Instruction &I) {
        bool IsAnd = match(&I, m_LogicalAnd());
        Value *X = nullptr, *Y = nullptr;
        if (!joins(&I, IsAnd, X, Y) || (I.hasOneUse() && joins(I.user_back(), IsAnd, X, Y)))
            return nullptr;
        SmallVector<Value *> Tests;
        flatten(&I, IsAnd, Tests);
        if (Tests.size() > MostTests)
            return nullptr;
        auto UpperTest = [&](Value *Of) {
            return find_if(Tests, [&](Value *Test) {
                std::optional<Bound> Upper = Test ? boundOf(Test, IsAnd) : std::nullopt;
                return Upper && Upper->Left == Of &&
                       is_contained({CmpInst::ICMP_SLT, CmpInst::ICMP_SLE}, Upper->Predicate);
            });
        };
        bool Changed = false;
        for (Value *&Test : Tests) {
            SmallVector<Value *> Signs = signsIn(Test, IsAnd);
            if (Signs.empty() ||
                any_of(Signs, [&](Value *V) { return UpperTest(V) == Tests.end(); }))
                continue;
            for (Value *V : Signs)
                if (auto *Upper = UpperTest(V); Upper != Tests.end())
                    *Upper = withinRange(*boundOf(*Upper, IsAnd), IsAnd);
            Test = nullptr;
            Changed = true;
        }
        if (!Changed)
            return nullptr;
        erase(Tests, nullptr);
        return IsAnd ? B.CreateAnd(Tests) : B.CreateOr(Tests);
    }

    Uniformity Uniforms;
    IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B;
};

} // namespace

/// Whether the block only compares, and among others a value whose sign the branch before it tests.
static bool testsOtherEnd(BasicBlock &Block, const BranchInst &Before) {
    ICmpInst::Predicate Predicate{};
    Value *Signed = nullptr;
    const APInt *Limit = nullptr;
    bool IsNegative = false;
    if (!match(Before.getCondition(), m_ICmp(Predicate, m_Value(Signed), m_APInt(Limit))) ||
        !isSignBitCheck(Predicate, *Limit, IsNegative) || Block.size() > 2 * MostTests)
        return false;
    auto IsCheap = [](Instruction &I) {
        return !I.mayReadOrWriteMemory() && !I.getType()->isFloatingPointTy() &&
               isSafeToSpeculativelyExecute(&I);
    };
    auto Compares = [&](Instruction &I) {
        return isa<ICmpInst>(I) && (I.getOperand(0) == Signed ||
                                    match(Signed, m_c_Or(m_Specific(I.getOperand(0)), m_Value())));
    };
    return is_contained(successors(&Block), Before.getSuccessor(!IsNegative)) &&
           all_of(drop_end(Block), IsCheap) && any_of(Block, Compares);
}

/// Brings the two ends of a range into one block. The code generator parts the tests again.
static void joinTestsOfSigns(Function &F) {
    bool Changed = false;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F)) {
        BasicBlock *Earlier = Block->getSinglePredecessor();
        auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
        auto *Before = Earlier ? dyn_cast<BranchInst>(Earlier->getTerminator()) : nullptr;
        if (!Branch || !Before || !Before->isConditional() || !testsOtherEnd(*Block, *Before))
            continue;
        for (Instruction &I : make_early_inc_range(drop_end(*Block)))
            if (!I.getType()->isIntegerTy(1) && all_of(I.operands(), [&](Value *V) {
                    return !isa<Instruction>(V) || cast<Instruction>(V)->getParent() != Block;
                }))
                I.moveBefore(Before);
        Changed |= FoldBranchToCommonDest(Branch, nullptr, nullptr, nullptr, MostTests);
    }
    if (Changed)
        removeUnreachableBlocks(F);
}

void heddle::regroupUniforms(Function &F, const Kernel &K) {
    joinTestsOfSigns(F);
    Regrouper Rules(F, K);
    SmallVector<WeakTrackingVH> Old;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
        for (Instruction &I : *Block)
            if (Value *Better = Rules.rewrite(I)) {
                I.replaceAllUsesWith(Better);
                Old.emplace_back(&I);
            }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(Old);
}
