// Builds each address again, from a part that varies and a uniform part that the bank can hold.
// Accesses that differ only in the uniform part then share all their arithmetic:
//
//   in[(y - 1) * n + x]        mad r2, r1, c24, r0
//   in[(y + 1) * n + x]   ->   ldx r3, [c25 + r2 * 4]       c25 = in - 4 * n
//                              ldx r4, [c26 + r2 * 4]       c26 = in + 4 * n
//
// This takes the place of strength reduction. The terms are summed from the outermost loop inwards,
// so a loop is left with one mad for each stream, which costs no more than advancing a pointer.
#include "compiler/opencl/Polynomial.h"
#include "compiler/opencl/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Local.h"
#include <set>

using namespace heddle;

namespace {

/// Estimates. Bases may take this many words of the bank, of which the first number may go to save
/// one instruction for a few accesses.
constexpr unsigned WordsForIndexing = 24, WordsForBases = 36, FewAccesses = 4;

/// A varying value times a uniform one.
struct Term {
    unsigned Factor;
    Polynomial Scale;

    Polynomial whole() const {
        return Scale * Polynomial{{{Factor}, 1}};
    }
};
using Terms = SmallVector<Term, 4>;

Polynomial sumOf(ArrayRef<Term> Parts) {
    Polynomial Sum;
    for (const Term &Part : Parts)
        Sum = Sum + Part.whole();
    return Sum;
}

/// Emits sums, each only once, and outside the loops in which it does not change.
class Emitter {
  public:
    Emitter(Expander &Values, const DominatorTree &Dominators, const LoopInfo &Loops)
        : Values(Values), Dominators(Dominators), Loops(Loops) {}

    /// The terms are added to the uniform in their order.
    Value *sum(const Polynomial &Uniform, ArrayRef<Term> Parts, Instruction *For) {
        if (Parts.empty())
            return uniform(Uniform, For);
        for (Instruction *Old : Values.computing(Uniform + sumOf(Parts)))
            if (bitsOf(Old) == 32 && Dominators.dominates(Old, For) && !onlyServesAddresses(*Old))
                return word(Old, For);
        Value *Last = times(word(Values.factor(Parts.back().Factor), For),
                            uniform(Parts.back().Scale, For), For);
        return plus(sum(Uniform, Parts.drop_back(), For), Last, For);
    }

    Value *plus(Value *A, Value *B, Instruction *For) {
        return isNumber(A, 0) ? B : isNumber(B, 0) ? A : operation(Instruction::Add, A, B, For);
    }
    Value *times(Value *A, Value *B, Instruction *For) {
        return isNumber(A, 1) ? B : isNumber(B, 1) ? A : operation(Instruction::Mul, A, B, For);
    }

  private:
    static bool isNumber(const Value *V, uint64_t Number) {
        return isa<ConstantInt>(V) && cast<ConstantInt>(V)->equalsInt(Number);
    }

    /// Such an instruction is not worth using again, since it would otherwise go away.
    static bool onlyServesAddresses(const Instruction &Old, unsigned Depth = 4) {
        return all_of(Old.users(), [&](const User *By) {
            if (isa<LoadInst, StoreInst>(By))
                return getLoadStorePointerOperand(By) == &Old;
            return isa<GetElementPtrInst, IntToPtrInst>(By) ||
                   (Depth && isa<OverflowingBinaryOperator>(By) &&
                    onlyServesAddresses(*cast<Instruction>(By), Depth - 1));
        });
    }

    Value *uniform(const Polynomial &P, Instruction *For) {
        Type *Word = Type::getInt32Ty(For->getContext());
        Value *Sum = ConstantInt::get(Word, 0);
        for (const auto &[Product, Coefficient] : reverse(P)) {
            Value *Part = ConstantInt::get(Word, Coefficient);
            for (unsigned Number : Product)
                Part = times(word(Values.factor(Number), For), Part, For);
            Sum = plus(Sum, Part, For);
        }
        return Sum;
    }

    Value *word(Value *V, Instruction *For) {
        if (V->getType()->isIntegerTy(32))
            return V;
        return operation(V->getType()->isPointerTy() ? Instruction::PtrToInt : Instruction::Trunc,
                         V, nullptr, For);
    }

    Value *operation(unsigned Opcode, Value *A, Value *B, Instruction *For) {
        Instruction *At = For;
        for (Loop *L = Loops.getLoopFor(For->getParent());
             L && L->isLoopInvariant(A) && (!B || L->isLoopInvariant(B)) && L->getLoopPredecessor();
             L = L->getParentLoop())
            At = L->getLoopPredecessor()->getTerminator();
        Instruction *&Made = Operations[{Opcode, A, B}];
        if (!Made) {
            Made = B ? static_cast<Instruction *>(
                           BinaryOperator::Create(Instruction::BinaryOps(Opcode), A, B, "", At))
                     : CastInst::Create(Instruction::CastOps(Opcode), A,
                                        Type::getInt32Ty(A->getContext()), "", At);
            Made->setDebugLoc(For->getDebugLoc());
        } else if (!Dominators.dominates(Made, At)) {
            // Its operands dominate both places, and so what dominates these.
            Made->moveBefore(Dominators.findNearestCommonDominator(Made, At));
        }
        return Made;
    }

    Expander &Values;
    const DominatorTree &Dominators;
    const LoopInfo &Loops;
    DenseMap<std::tuple<unsigned, Value *, Value *>, Instruction *> Operations;
};

struct Access {
    Use *Pointer;
    bool IsWord;
    unsigned Depth;
    /// The address is the sum of these three. The offset fits an instruction.
    Terms Parts;
    Polynomial Base;
    int32_t Offset;

    Instruction *instruction() const {
        return cast<Instruction>(Pointer->getUser());
    }
    Polynomial uniform() const {
        return Base + constant(Offset);
    }
    /// Whether the last term is an index of words.
    bool endsWithIndex() const {
        return IsWord && Parts.size() > 1 && Parts.back().Scale == constant(WordBytes);
    }
    Polynomial withoutIndex() const {
        return uniform() + sumOf(ArrayRef(Parts).drop_back());
    }
};

/// The terms in words rather than bytes.
std::optional<Terms> inWords(Terms Parts) {
    for (Term &Part : Parts)
        for (uint32_t &Coefficient : make_second_range(Part.Scale)) {
            if (Coefficient % WordBytes)
                return std::nullopt;
            Coefficient = int32_t(Coefficient) / int32_t(WordBytes);
        }
    return Parts;
}

class AddressBuilder {
  public:
    AddressBuilder(Function &F, const Kernel &K)
        : Uniforms(F, K), Dominators(F), Loops(Dominators), Values(Uniforms, F.getDataLayout()),
          Emit(Values, Dominators, Loops) {
        for (Instruction &I : instructions(F))
            if (isa<LoadInst, StoreInst>(I) && Dominators.isReachableFromEntry(I.getParent()))
                collect(I);
    }

    void rebuild() {
        stable_sort(Accesses, [](auto &A, auto &B) { return A.Depth > B.Depth; });
        SmallVector<std::pair<Use *, Value *>> Addresses;
        for (const Access &A : Accesses)
            if (Value *Address = addressOf(A))
                Addresses.emplace_back(A.Pointer, Address);
        SmallVector<WeakTrackingVH> Old;
        for (auto [Pointer, Address] : Addresses) {
            Old.emplace_back(Pointer->get());
            *Pointer = IRBuilder<>(cast<Instruction>(Pointer->getUser()))
                           .CreateIntToPtr(Address, Pointer->get()->getType());
        }
        RecursivelyDeleteTriviallyDeadInstructionsPermissive(Old);
    }

  private:
    unsigned depthOf(const Term &Part, const Access &A) const {
        const auto *I = dyn_cast<Instruction>(Values.factor(Part.Factor));
        const Loop *L = I ? Loops.getLoopFor(I->getParent()) : nullptr;
        while (L && !L->contains(A.instruction()))
            L = L->getParentLoop();
        return L ? L->getLoopDepth() : 0;
    }

    /// Outer loops first, and within a loop the chosen terms.
    Terms ordered(Terms Parts, const Access &A, function_ref<bool(const Term &)> IsFirst) const {
        stable_sort(Parts, [&](const Term &X, const Term &Y) {
            return std::pair(depthOf(X, A), !IsFirst(X)) < std::pair(depthOf(Y, A), !IsFirst(Y));
        });
        return Parts;
    }

    void collect(Instruction &I) {
        Use &Pointer = I.getOperandUse(isa<StoreInst>(I));
        // The code generator folds the places of private variables and constant data by itself.
        const Value *Object = getUnderlyingObject(Pointer);
        if (isa<AllocaInst>(Object) || (isa<Constant>(Object) && !Uniforms.isUniform(Object)))
            return;
        Access A{&Pointer,
                 I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)) == WordBytes,
                 Loops.getLoopDepth(I.getParent()),
                 {},
                 {},
                 0};
        std::map<unsigned, Polynomial> Scales;
        for (auto [Product, Coefficient] : Values.expand(Pointer)) {
            std::optional<unsigned> Varying = Values.varyingFactor(Product);
            Monomial Rest = Product;
            if (Varying)
                Rest.erase(find(Rest, *Varying));
            (Varying ? Scales[*Varying] : A.Base)[Rest] = Coefficient;
            if (Product.empty())
                A.Offset = SignExtend32<HD_FIELD_IMM14_BITS>(Coefficient);
        }
        if (Scales.empty())
            return;
        A.Base = A.Base + constant(-A.Offset);
        for (auto &[Factor, Scale] : Scales)
            A.Parts.push_back({Factor, Scale});
        A.Parts = ordered(A.Parts, A, [](auto &T) { return T.Scale != constant(WordBytes); });
        Offsets[sumOf(A.Parts)][A.Base].insert(A.Offset);
        if (A.endsWithIndex())
            Indices[A.withoutIndex()].insert(A.Parts.back().Factor);
        Accesses.push_back(std::move(A));
    }

    /// Whether the bank has a word for it, with no more than `Most` taken.
    bool reserve(const Polynomial &Uniform, unsigned Most) {
        bool IsThere = Uniform.empty() || Words.count(Uniform) ||
                       (Uniform.size() == 1 && Uniform.begin()->first.size() == 1 &&
                        Uniform.begin()->second == 1);
        return IsThere || (Words.size() < Most && Words.insert(Uniform).second);
    }

    /// An access adds these up by itself, so they stay beside it.
    static Value *indexed(Value *Base, Value *Index, Instruction *For) {
        IRBuilder<> B(For);
        return B.CreateAdd(B.CreateShl(Index, Log2_32(WordBytes)), Base);
    }

    Value *index(const Terms &Parts, const Access &A) {
        return Emit.sum({}, ordered(Parts, A, [](auto &T) { return T.Scale == constant(1); }),
                        A.instruction());
    }

    /// add and add4 can take the base from the bank, but mad cannot.
    Value *pointer(const Polynomial &Base, ArrayRef<Term> Parts, const Access &A) {
        auto TakesBase = [](const Term &T) {
            return T.Scale == constant(1) || T.Scale == constant(WordBytes);
        };
        return Emit.sum(Base, ordered(Terms(Parts), A, TakesBase), A.instruction());
    }

    /// Takes the form in which most accesses share their arithmetic.
    Value *addressOf(const Access &A) {
        Instruction *For = A.instruction();
        auto &Bases = Offsets[sumOf(A.Parts)];
        size_t Neighbours = Bases[A.Base].size();
        std::optional<Terms> Index = inWords(A.Parts);

        // [pointer + index * 4]. Ahead of a loop, each such pointer takes a register.
        if (A.endsWithIndex() && Neighbours == 1) {
            bool Hoists = depthOf(A.Parts.back(), A) > depthOf(A.Parts.end()[-2], A);
            if ((!Index || (Hoists && Bases.size() <= 2) ||
                 Indices[A.withoutIndex()].size() > Bases.size()) &&
                reserve(A.uniform(), WordsForBases))
                return indexed(pointer(A.uniform(), ArrayRef(A.Parts).drop_back(), A),
                               index({{A.Parts.back().Factor, constant(1)}}, A), For);
        }
        // [bank + index * 4]. The code generator would fold the 4 into a lone constant scale.
        const Polynomial &Scale = A.Parts[0].Scale;
        bool IsFolded =
            A.Parts.size() == 1 && Scale.rbegin()->first.empty() && Scale != constant(WordBytes);
        if (A.IsWord && Index && !IsFolded && Neighbours <= FewAccesses &&
            reserve(A.uniform(), Neighbours == 1 ? WordsForBases : WordsForIndexing))
            return indexed(Emit.sum(A.uniform(), {}, For), index(*Index, A), For);
        // [pointer + offset]
        if (!reserve(A.Base, WordsForBases))
            return nullptr;
        bool Hoists = depthOf(A.Parts.front(), A) < depthOf(A.Parts.back(), A);
        Value *Pointer = nullptr;
        if (Bases.size() == 1 || (Hoists && Bases.size() <= 2)) {
            Pointer = pointer(A.Base, A.Parts, A);
        } else {
            Value *Bytes = Emit.times(index(Index.value_or(A.Parts), A),
                                      IRBuilder<>(For).getInt32(Index ? WordBytes : 1), For);
            Pointer = Emit.plus(Bytes, Emit.sum(A.Base, {}, For), For);
        }
        IRBuilder<> B(For);
        return A.Offset ? B.CreateAdd(Pointer, B.getInt32(A.Offset)) : Pointer;
    }

    Uniformity Uniforms;
    DominatorTree Dominators;
    LoopInfo Loops;
    Expander Values;
    Emitter Emit;
    std::vector<Access> Accesses;
    /// For each varying part, its bases and their offsets.
    std::map<Polynomial, std::map<Polynomial, std::set<int32_t>>> Offsets;
    /// For each address without its last term, the indices that complete it.
    std::map<Polynomial, std::set<unsigned>> Indices;
    std::set<Polynomial> Words;
};

} // namespace

void heddle::rebuildAddresses(Function &F, const Kernel &K) {
    AddressBuilder(F, K).rebuild();
}
