// Nearly every launch passes different buffers, and rows whose length is a multiple of four. Where
// the optimiser could use that, the kernel gets a second version that counts on it:
//
//   for (k = 0; k < n; k++)            if (out and in share no byte)
//       out[i] += in[k];        ->         the same, which can now keep out[i] in a register
//                                      else
//                                          the kernel as it was
//
// The driver makes the test, as one of the kernel's uniforms.
#include "compiler/opencl/Strides.h"
#include "compiler/opencl/Tuning.h"
#include "compiler/opencl/Uniformity.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <set>

using namespace heddle;

namespace {

constexpr StringRef ArgumentAttribute = "heddle-buffer";
/// A kernel of more operations is not copied. The second version adds about a third to the build
/// time of one this large.
constexpr unsigned LargestCopy = 600;
/// Fewer stores to one address would not pay for the test.
constexpr unsigned RepeatedStores = 4;

/// The index of the argument into whose buffer an access goes.
std::optional<unsigned> bufferOf(const Instruction &Access) {
    const Value *Pointer =
        isa<AtomicRMWInst>(Access) ? Access.getOperand(0) : getLoadStorePointerOperand(&Access);
    SmallVector<const Value *> Objects;
    if (Pointer)
        getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
    const auto *Call = Objects.size() == 1 ? dyn_cast<CallInst>(Objects[0]) : nullptr;
    if (!Call || !Call->hasFnAttr(ArgumentAttribute))
        return std::nullopt;
    return Call->getCalledFunction()->getFnAttributeAsParsedInteger(ArgumentAttribute);
}

struct Assumptions {
    /// Pairs of arguments whose buffers share no byte.
    std::set<std::pair<unsigned, unsigned>> Apart;
    /// Words of the bank that are multiples of four.
    std::set<unsigned> Aligned;
};

class Wishes {
  public:
    Wishes(Function &F, FunctionAnalysisManager &Analyses)
        : Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(F)),
          Aliases(Analyses.getResult<AAManager>(F)),
          Dominators(Analyses.getResult<DominatorTreeAnalysis>(F)), Addresses(F, Evolution) {
        for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
            lookAt(*L);
        for (BasicBlock &Block : F)
            lookAt(Block);
    }

    Assumptions Wanted;

  private:
    using Accesses = SmallVector<Instruction *>;

    static Accesses accessesIn(ArrayRef<BasicBlock *> Blocks) {
        Accesses Found;
        for (BasicBlock *Block : Blocks)
            for (Instruction &I : *Block)
                if (I.mayReadOrWriteMemory())
                    Found.push_back(&I);
        return Found;
    }

    static bool keepApart(const Instruction &A, const Instruction &B, Assumptions &Needed) {
        std::optional<unsigned> First = bufferOf(A), Second = bufferOf(B);
        if (!First || !Second || First == Second)
            return false;
        Needed.Apart.insert(std::minmax(*First, *Second));
        return true;
    }

    /// Adds what would let the access move past the others, and says whether that is enough.
    /// `IsAlike` finds those that would move with it.
    bool separate(Instruction &Access, const Accesses &Others,
                  function_ref<bool(Instruction &)> IsAlike, Assumptions &Needed) {
        for (Instruction *Other : Others) {
            ModRefInfo Effect = Aliases.getModRefInfo(Other, MemoryLocation::get(&Access));
            if (!(isa<StoreInst>(Access) ? isModOrRefSet(Effect) : isModSet(Effect)) ||
                (isa<LoadInst, StoreInst>(Other) && IsAlike(*Other)))
                continue;
            if (!keepApart(Access, *Other, Needed))
                return false;
        }
        return true;
    }

    /// Adds what would make the value a multiple of four, and says whether that is enough.
    bool align(const SCEV *S, Assumptions &Needed) {
        if (Evolution.getMinTrailingZeros(S) >= Log2_32(WordBytes))
            return true;
        if (isa<SCEVAddExpr, SCEVAddRecExpr>(S))
            return all_of(S->operands(), [&](const SCEV *Part) { return align(Part, Needed); });
        for (const SCEV *Factor : isa<SCEVMulExpr>(S) ? S->operands() : ArrayRef(S))
            if (const auto *Unknown = dyn_cast<SCEVUnknown>(Factor))
                if (std::optional<unsigned> Word = bankWordOf(Unknown->getValue());
                    Word >= HD_BANK_GROUP_WORDS && Factor->getType()->isIntegerTy()) {
                    Needed.Aligned.insert(*Word);
                    return true;
                }
        return false;
    }

    void grant(const Assumptions &Needed) {
        Wanted.Apart.insert(Needed.Apart.begin(), Needed.Apart.end());
        Wanted.Aligned.insert(Needed.Aligned.begin(), Needed.Aligned.end());
    }

    void wishForRegister(Instruction &Access, const Accesses &Others) {
        auto IsAlike = [&](Instruction &Other) {
            return getLoadStorePointerOperand(&Other) == getLoadStorePointerOperand(&Access);
        };
        if (Assumptions Needed; separate(Access, Others, IsAlike, Needed))
            grant(Needed);
    }

    void wishForWords(Instruction &Access, const SCEV *Start, const Accesses &Others) {
        const SCEV *Base = Addresses.split(Access).first;
        auto IsAlike = [&](Instruction &Other) { return Addresses.split(Other).first == Base; };
        if (Assumptions Needed; align(Start, Needed) && separate(Access, Others, IsAlike, Needed))
            grant(Needed);
    }

    void wishToLookAhead(const Accesses &Inner, const Accesses &Outer) {
        Assumptions Needed;
        if (all_of(Inner, [&](Instruction *Access) {
                return isa<LoadInst>(Access) &&
                       separate(*Access, Outer, [](Instruction &) { return false; }, Needed);
            }))
            grant(Needed);
    }

    void wishToCountLater(AtomicRMWInst &Counter, const Accesses &Others) {
        Assumptions Needed;
        if (all_of(Others, [&](Instruction *Other) {
                return isa<AtomicRMWInst>(Other) ||
                       Aliases.isNoAlias(MemoryLocation::get(Other),
                                         MemoryLocation::get(&Counter)) ||
                       keepApart(Counter, *Other, Needed);
            }))
            grant(Needed);
    }

    /// A load that runs only in some iterations can still leave the loop, if it has run before.
    bool alwaysRuns(Instruction &Access, const Loop &L) const {
        return Dominators.dominates(Access.getParent(), L.getLoopLatch()) ||
               (isa<LoadInst>(Access) && any_of(Access.getOperand(0)->users(), [&](User *By) {
                    return isa<LoadInst>(By) &&
                           cast<LoadInst>(By)->getFunction() == Access.getFunction() &&
                           Dominators.dominates(cast<LoadInst>(By), L.getHeader());
                }));
    }

    /// Where a narrow access starts that goes along a row of the work-item's own, or else null.
    const SCEV *startOfRow(Instruction &Access, const Loop &L) {
        const auto *Walk =
            dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(getLoadStorePointerOperand(&Access)));
        const auto *Step = Walk && Walk->getLoop() == &L
                               ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution))
                               : nullptr;
        bool Walks = Step && narrowBytes(Access) && Step->getAPInt() == narrowBytes(Access);
        return Walks && Addresses.prefersWord(Access) ? Walk->getStart() : nullptr;
    }

    void lookAt(const Loop &L) {
        if (!L.getLoopLatch())
            return;
        Accesses All = accessesIn(L.getBlocks());
        if (auto Counters = countersOf(L); !Counters.empty())
            wishToCountLater(*Counters[0], All);
        if (Addresses.repeatsWalk(L))
            wishToLookAhead(All, accessesIn(L.getParentLoop()->getBlocks()));
        for (Instruction *Access : All) {
            const Value *Pointer = getLoadStorePointerOperand(Access);
            if (!Pointer || Access->isVolatile() || Access->isAtomic() || !alwaysRuns(*Access, L))
                continue;
            if (L.isLoopInvariant(Pointer))
                wishForRegister(*Access, All);
            else if (const SCEV *Start = L.getNumBlocks() == 1 ? startOfRow(*Access, L) : nullptr)
                wishForWords(*Access, Start, All);
        }
    }

    void lookAt(BasicBlock &Block) {
        Accesses All = accessesIn(&Block);
        MapVector<const Value *, Accesses> ByPointer;
        MapVector<std::pair<const SCEV *, unsigned>, Accesses> ByBase;
        for (Instruction *Access : All) {
            auto *Store = dyn_cast<StoreInst>(Access);
            if (Store && Store->isSimple())
                ByPointer[Store->getPointerOperand()].push_back(Store);
            if (narrowBytes(*Access) && (Store || Addresses.prefersWord(*Access)))
                ByBase[{Addresses.split(*Access).first, Access->getOpcode()}].push_back(Access);
        }
        auto Between = [&](const Accesses &Group) {
            return Accesses(find(All, Group.front()), find(All, Group.back()));
        };
        for (const Accesses &Group : make_second_range(ByPointer))
            if (Group.size() >= RepeatedStores)
                wishForRegister(*Group.front(), Between(Group));
        for (const auto &[Key, Group] : ByBase)
            if (Group.size() * narrowBytes(*Group.front()) >= WordBytes)
                wishForWords(*Group.front(), Key.first, Between(Group));
    }

    ScalarEvolution &Evolution;
    AAResults &Aliases;
    DominatorTree &Dominators;
    Strides Addresses;
};

/// The optimiser must not see through the test, or it would drop the masks that record alignment.
Value *test(IRBuilder<> &B, const Assumptions &Assumed) {
    SmallVector<Value *> Tests;
    for (auto [First, Second] : Assumed.Apart)
        Tests.push_back(createApart(B, First, Second));
    for (unsigned Word : Assumed.Aligned)
        Tests.push_back(B.CreateIsNull(
            B.CreateAnd(createOperation(B, Operation::Bank, B.getInt32Ty(), Word), WordBytes - 1)));
    return hideValue(B, B.CreateAnd(Tests));
}

void assume(ArrayRef<BasicBlock *> Blocks, const Assumptions &Assumed) {
    LLVMContext &Context = Blocks[0]->getContext();
    MDBuilder Nodes(Context);
    MDNode *Domain = Nodes.createAnonymousAliasScopeDomain();
    std::map<unsigned, MDNode *> Scopes, Others;
    for (auto [First, Second] : Assumed.Apart) {
        if (!Scopes.count(First))
            Scopes[First] = MDNode::get(Context, Nodes.createAnonymousAliasScope(Domain));
        Others[Second] = MDNode::concatenate(Others[Second], Scopes[First]);
    }
    for (BasicBlock *Block : Blocks)
        for (Instruction &I : make_early_inc_range(*Block)) {
            if (std::optional<unsigned> Buffer = bufferOf(I)) {
                for (auto [Kind, Added] : {std::pair(LLVMContext::MD_alias_scope, Scopes[*Buffer]),
                                           std::pair(LLVMContext::MD_noalias, Others[*Buffer])})
                    I.setMetadata(Kind, MDNode::concatenate(I.getMetadata(Kind), Added));
            } else if (std::optional<unsigned> Word = bankWordOf(&I);
                       Word && Assumed.Aligned.count(*Word)) {
                Value *Masked = IRBuilder<>(I.getNextNode()).CreateAnd(&I, -WordBytes);
                I.replaceUsesWithIf(Masked, [&](Use &U) { return U.getUser() != Masked; });
            }
        }
}

} // namespace

void heddle::describeBuffers(Module &M, const Kernel &K) {
    for (Function &F : M) {
        std::optional<unsigned> Index = F.use_empty() ? std::nullopt : argumentOf(F.user_back(), K);
        if (!Index || cast<CallInst>(F.user_back())->getCalledFunction() != &F)
            continue;
        uint32_t Kind = K.Arguments[*Index].Fields.kind;
        if (Kind == HD_ARGUMENT_GLOBAL)
            F.addFnAttr(ArgumentAttribute, utostr(*Index));
        if (Kind == HD_ARGUMENT_GLOBAL || Kind == HD_ARGUMENT_CONSTANT)
            F.addRetAttr(Attribute::getWithAlignment(M.getContext(), Align(WordBytes)));
    }
}

bool heddle::addFastVersion(Function &F, FunctionAnalysisManager &Analyses) {
    if (F.hasLocalLinkage() || F.getInstructionCount() > LargestCopy)
        return false;
    Assumptions Assumed = Wishes(F, Analyses).Wanted;
    if (Assumed.Apart.empty() && Assumed.Aligned.empty())
        return false;

    BasicBlock &Entry = F.front();
    for (Instruction &I : make_early_inc_range(Entry))
        if (isa<AllocaInst>(I) && &I != &Entry.front())
            I.moveBefore(&Entry.front());
    BasicBlock *Plain = Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca());
    SmallVector<BasicBlock *> Fast(make_pointer_range(drop_begin(F)));
    ValueToValueMapTy Copies;
    for (BasicBlock *&Block : Fast) {
        BasicBlock *Copy = CloneBasicBlock(Block, Copies, "", &F);
        Copies[std::exchange(Block, Copy)] = Copy;
    }
    remapInstructionsInBlocks(Fast, Copies);
    assume(Fast, Assumed);
    Entry.getTerminator()->eraseFromParent();
    IRBuilder<> B(&Entry);
    B.CreateCondBr(test(B, Assumed), Fast.front(), Plain);
    return true;
}
