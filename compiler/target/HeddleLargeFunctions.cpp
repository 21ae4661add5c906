// Keeps the code generator's time in proportion to the size of a function. Ordinary functions are
// left as they are.
//
//   - A large function gets optnone, for which LLVM leaves out the passes that only improve code.
//   - Its long blocks are cut, since selection and scheduling are quadratic in a block's length.
//   - Where far more values are live than there are registers, most move to the frame beforehand:
//
//       %v = mul i32 %a, %b           %v = mul i32 %a, %b
//       ...                      ->   store i32 %v, ptr %slot
//       call void @use(i32 %v)        ...
//                                     %w = load volatile i32, ptr %slot
//                                     call void @use(i32 %w)
//
//     The register allocator would have spilled them too, but in cubic time. Two values share a
//     slot only if their live ranges, taken to the end of every loop, do not meet.
#include "compiler/target/Heddle.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/Local.h"
#include <set>

using namespace heddle;

// At these sizes LLVM's quadratic passes take about a second together.
static constexpr unsigned LargeOperations = 10'000, LargeBlocks = 600, HighPressure = 256;
static constexpr unsigned LongestBlock = 256;

// It is asked often, so it counts no further than it must.
bool heddle::isLarge(const Function &F) {
    unsigned Blocks = 0, Operations = 0;
    for (const BasicBlock &Block : F) {
        if (++Blocks > LargeBlocks)
            return true;
        for (auto I = Block.begin(); I != Block.end(); ++I)
            if (++Operations > LargeOperations)
                return true;
    }
    return false;
}

namespace {

/// In positions of instructions in reverse postorder.
struct LiveRange {
    Instruction *Value;
    unsigned Start, LastUse;
    /// Past any loop that may come back to a use.
    unsigned End;
};

/// In the order of their starts.
std::vector<LiveRange> liveRanges(Function &F) {
    DenseMap<const Value *, unsigned> Positions;
    std::vector<Instruction *> Order;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
        for (Instruction &I : *Block) {
            Positions[&I] = Order.size();
            Order.push_back(&I);
        }
    // For each position, the last one from which backward branches can lead to it.
    std::vector<unsigned> LoopEnds(Order.size());
    for (unsigned At = Order.size(), Head = At, End = 0; At-- > 0;) {
        if (At < Head)
            Head = End = At;
        if (Order[At]->isTerminator())
            for (BasicBlock *Next : successors(Order[At]))
                Head = std::min(Head, Positions.lookup(&Next->front()));
        LoopEnds[At] = End;
    }

    std::vector<LiveRange> Ranges;
    for (auto [Start, I] : enumerate(Order)) {
        if (I->use_empty() || isa<AllocaInst>(I))
            continue;
        unsigned Last = Start;
        for (const Use &U : I->uses()) {
            const auto *Phi = dyn_cast<PHINode>(U.getUser());
            const Value *Reader = Phi ? Phi->getIncomingBlock(U)->getTerminator() : U.getUser();
            Last = std::max(Last, Positions.lookup(Reader));
        }
        bool StaysInBlock = !I->isUsedOutsideOfBlock(I->getParent());
        Ranges.push_back({I, unsigned(Start), Last, StaysInBlock ? Last : LoopEnds[Last]});
    }
    return Ranges;
}

/// The indices of the ranges to give up so that at most `Room` are live, by linear scan.
std::set<size_t> rangesBeyond(ArrayRef<LiveRange> Ranges, size_t Room) {
    std::set<std::pair<unsigned, size_t>> Live;
    std::set<size_t> Beyond;
    for (auto [Index, Range] : enumerate(Ranges)) {
        Live.erase(Live.begin(), Live.lower_bound({Range.Start + 1, 0}));
        Live.emplace(Range.LastUse, Index);
        if (Live.size() > Room)
            Beyond.insert(Live.extract(std::prev(Live.end())).value().second);
    }
    return Beyond;
}

void moveValuesToFrame(Function &F) {
    // All of a block's phis are live at once, whatever becomes of their uses.
    for (BasicBlock &Block : F)
        for (PHINode *Phi : to_vector(make_pointer_range(Block.phis())))
            if (hasNItemsOrMore(Block.phis(), WideRegisters))
                DemotePHIToStack(Phi);

    std::vector<LiveRange> Ranges = liveRanges(F);
    DenseMap<Type *, std::multimap<unsigned, AllocaInst *>> SlotsByEnd;
    for (size_t Index : rangesBeyond(Ranges, WideRegisters)) {
        const LiveRange &Range = Ranges[Index];
        auto &Slots = SlotsByEnd[Range.Value->getType()];
        // Volatile, or instruction selection would forward the stored value.
        AllocaInst *Slot = DemoteRegToStack(*Range.Value, /*VolatileLoads=*/true);
        if (!Slots.empty() && Slots.begin()->first < Range.Start && !isa<PHINode>(Range.Value)) {
            AllocaInst *Free = Slots.extract(Slots.begin()).mapped();
            Slot->replaceAllUsesWith(Free);
            std::exchange(Slot, Free)->eraseFromParent();
        }
        Slots.emplace(Range.End, Slot);
    }
}

void cutBlock(BasicBlock &Block) {
    SmallVector<Instruction *> Starts;
    unsigned Length = 0;
    for (Instruction &I : Block) {
        // These have to stay at the start, so counting begins after the last of them.
        if (isa<PHINode, AllocaInst>(I)) {
            Starts.clear();
            Length = 0;
        } else if (++Length % LongestBlock == 0) {
            Starts.push_back(&I);
        }
    }
    // From the end, so that each instruction moves once.
    for (Instruction *Start : reverse(Starts))
        Block.splitBasicBlock(Start);
}

} // namespace

void heddle::prepareIfLarge(Function &F) {
    if (!rangesBeyond(liveRanges(F), HighPressure).empty())
        moveValuesToFrame(F);
    if (!isLarge(F))
        return;
    F.removeFnAttr(Attribute::AlwaysInline);
    F.addFnAttr(Attribute::NoInline);
    F.addFnAttr(Attribute::OptimizeNone);
    for (BasicBlock &Block : make_early_inc_range(F))
        cutBlock(Block);
}
