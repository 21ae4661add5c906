// Moves work that is the same for a whole launch out of the kernel. The driver does it once, and
// the kernel reads the result from the constant bank, which takes no instruction and no register.
//
//   %w = call i32 @llvm.heddle.bank.24()
//   %h = call i32 @llvm.heddle.bank.25()         %area = call i32 @llvm.heddle.bank.26()
//   %area = mul i32 %w, %h                  ->   %start = mul i32 %z, %area
//   %start = mul i32 %z, %area
#include "compiler/opencl/Tuning.h"
#include "compiler/opencl/Uniformity.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Local.h"
#include <cmath>

using namespace heddle;

namespace {

/// Uniforms leave this many words of the bank to literals. An estimate: the coefficients of two or
/// three maths functions.
constexpr unsigned WordsForLiterals = 42;
/// The guess at a loop's iterations that the choice of registers also makes.
constexpr double Iterations = 8;

/// Drops the rows that no word needs which the module still reads.
void dropUnread(Module &M, Kernel &K) {
    SmallDenseSet<unsigned> Read;
    for (Function &F : M)
        if (auto Op = operationOf(F); Op && Op->first == Operation::Bank && !F.use_empty())
            Read.insert(Op->second);
    std::vector<hd_binary_uniform> Rows = std::exchange(K.Uniforms, {});
    auto EachInput = [](hd_binary_uniform &Row, auto Visit) {
        for (auto [Index, Kind] : enumerate(StringRef(hd_uniform_operands(Row.operation))))
            if (Kind == 'u')
                Visit(Row.operands[Index]);
    };
    BitVector Needed(Rows.size());
    for (size_t Index = Rows.size(); Index-- > 0;) {
        if (Rows[Index].operation == HD_UNIFORM_SET && Read.contains(Rows[Index].operands[0]))
            Needed.set(Index);
        if (Needed[Index])
            EachInput(Rows[Index], [&](uint32_t Input) { Needed.set(Input); });
    }
    std::vector<uint32_t> NewIndices(Rows.size());
    for (unsigned Index : Needed.set_bits()) {
        EachInput(Rows[Index], [&](uint32_t &Input) { Input = NewIndices[Input]; });
        NewIndices[Index] = K.Uniforms.size();
        K.Uniforms.push_back(Rows[Index]);
    }
}

/// A uniform value that work-items use, and the instructions that a word for it would save them.
struct Candidate {
    Instruction *Value;
    double Gain;
};

class CandidateFinder {
  public:
    CandidateFinder(Function &F, const Kernel &K, bool OnlyCostly)
        : Uniforms(F, K), Dominators(F), Loops(Dominators), OnlyCostly(OnlyCostly) {
        for (Instruction &I : instructions(F))
            if (!mayLeave(&I))
                for (Use &Operand : I.operands())
                    consider(Operand, Loops.getLoopDepth(I.getParent()));
    }

    void appendTo(std::vector<Candidate> &All) const {
        for (auto [I, Depth] : Depths)
            All.push_back({I, Uniforms.costOf(I)->Instructions + std::pow(Iterations, Depth)});
    }

  private:
    /// The optimiser still needs to see which buffer a pointer is into.
    bool mayLeave(const Value *V) const {
        return Uniforms.isUniform(V) && !(OnlyCostly && V->getType()->isPointerTy());
    }

    /// Whether the instruction that uses it would do this much for nothing.
    bool isAbsorbed(const Instruction &I, const Use &By) const {
        const auto *Element = dyn_cast<GetElementPtrInst>(&I);
        if (Element && Element->hasAllConstantIndices())
            return getLoadStorePointerOperand(By.getUser()) == Element;
        // A branch compares the word with a constant as cheaply as with 0.
        return isa<ICmpInst>(I) && isa<BranchInst>(By.getUser()) && bitsOf(I.getOperand(0)) == 32 &&
               (Uniforms.costOf(&I)->Instructions == 1 || isa<ConstantInt>(I.getOperand(1)));
    }

    void consider(const Use &Operand, unsigned Depth) {
        auto *I = dyn_cast<Instruction>(Operand);
        if (!I || !mayLeave(I))
            return;
        Uniformity::Cost Cost = *Uniforms.costOf(I);
        if (!Cost.Instructions || (OnlyCostly && !Cost.IsHigh))
            return;
        if ((isa<ZExtInst>(I) && bitsOf(I->getOperand(0)) == 32) || isAbsorbed(*I, Operand))
            for (Use &Inner : I->operands())
                consider(Inner, Depth);
        else
            Depths[I] = std::max(Depths[I], Depth);
    }

    Uniformity Uniforms;
    DominatorTree Dominators;
    LoopInfo Loops;
    bool OnlyCostly;
    /// The depth in loops of each candidate's deepest use.
    MapVector<Instruction *, unsigned> Depths;
};

class Extractor {
  public:
    Extractor(Module &M, Kernel &K) : K(K), Table(K, M.getDataLayout()) {
        for (const hd_binary_uniform &Row : K.Uniforms)
            if (Row.operation == HD_UNIFORM_SET)
                Words[Row.operands[1]] = Row.operands[0];
        for (unsigned Word = HD_BANK_WORDS - WordsForLiterals; Word-- > K.firstUniformWord();)
            if (!is_contained(make_second_range(Words), Word))
                Free.push_back(Word);
    }

    /// Says whether the table has room for more.
    bool place(Instruction &I) {
        unsigned Bits = bitsOf(&I);
        if (I.getType()->isIntegerTy())
            Bits = std::max(1u, computeKnownBits(&I, I.getDataLayout()).countMaxActiveBits());
        SmallVector<uint32_t, 2> Halves = {Table.rowOf(&I)};
        if (Bits > 32)
            Halves.push_back(Table.row(HD_UNIFORM_SHR, 64, Halves[0], Table.number(32)));
        if (K.Uniforms.size() + Halves.size() > HD_MAX_UNIFORMS)
            return false;
        if (size_t(count_if(Halves, [&](uint32_t Row) { return !Words.contains(Row); })) >
            Free.size())
            return true;
        Placement &Placed = Placements.emplace_back(Placement{&I, Bits, {}});
        for (uint32_t Row : Halves) {
            if (!Words.contains(Row))
                Table.row(HD_UNIFORM_SET, 32, Words[Row] = Free.pop_back_val(), Row);
            Placed.Words.push_back(Words[Row]);
        }
        return true;
    }

    /// Each block reads the bank for itself, so that no register has to carry the value there.
    void rewrite() {
        SmallVector<WeakTrackingVH> Dead;
        for (const Placement &Placed : Placements) {
            for (Use &U : make_early_inc_range(Placed.Value->uses())) {
                auto *Phi = dyn_cast<PHINode>(U.getUser());
                BasicBlock *Block =
                    Phi ? Phi->getIncomingBlock(U) : cast<Instruction>(U.getUser())->getParent();
                Value *&Local = Reads[{Placed.Value, Block}];
                if (!Local)
                    Local = read(Placed, *Block);
                U = Local;
            }
            Dead.push_back(Placed.Value);
        }
        RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
    }

  private:
    struct Placement {
        Instruction *Value;
        /// The bits that may be set, and the words that hold them.
        unsigned Bits;
        SmallVector<unsigned, 2> Words;
    };

    static Value *read(const Placement &Placed, BasicBlock &Block) {
        IRBuilder<> B(&Block, Block.getFirstInsertionPt());
        B.SetCurrentDebugLocation({});
        auto Word = [&](unsigned Index) {
            return createOperation(B, Operation::Bank, B.getInt32Ty(), Placed.Words[Index]);
        };
        Type *T = Placed.Value->getType();
        CallInst *Low = Word(0);
        if (Placed.Bits < 32)
            Low->setMetadata(LLVMContext::MD_range,
                             MDBuilder(T->getContext())
                                 .createRange(APInt(32, 0), APInt::getOneBitSet(32, Placed.Bits)));
        if (!T->isIntegerTy())
            return B.CreateBitOrPointerCast(Low, T);
        Value *Whole = T->isIntegerTy(1) ? B.CreateIsNotNull(Low) : B.CreateZExtOrTrunc(Low, T);
        if (Placed.Bits > 32) {
            Value *High = B.CreateShl(B.CreateZExt(Word(1), T), 32);
            Whole = B.Insert(BinaryOperator::CreateDisjoint(Instruction::Or, High, Whole));
        }
        return Whole;
    }

    Kernel &K;
    UniformTable Table;
    DenseMap<uint32_t, unsigned> Words;
    SmallVector<unsigned> Free;
    std::vector<Placement> Placements;
    DenseMap<std::pair<Value *, BasicBlock *>, Value *> Reads;
};

void extract(Module &M, Kernel &K, bool OnlyCostly) {
    std::vector<Candidate> Candidates;
    for (Function &F : M)
        if (!F.isDeclaration())
            CandidateFinder(F, K, OnlyCostly).appendTo(Candidates);
    stable_sort(Candidates, [](auto &A, auto &B) { return A.Gain > B.Gain; });
    dropUnread(M, K);
    Extractor Moves(M, K);
    for (const Candidate &Each : Candidates)
        if (!Moves.place(*Each.Value))
            break;
    Moves.rewrite();

    // Where the driver cannot be asked, buffers may overlap.
    for (Function &F : M)
        for (CallInst *Call : callsTo(&F))
            if (isApart(Call)) {
                Call->replaceAllUsesWith(ConstantInt::getFalse(M.getContext()));
                Call->eraseFromParent();
            }
    dropUnread(M, K);
}

} // namespace

void heddle::extractCostlyUniforms(Module &M, Kernel &K) {
    extract(M, K, /*OnlyCostly=*/true);
}

void heddle::extractUniforms(Module &M, Kernel &K) {
    extract(M, K, /*OnlyCostly=*/false);
}
