// Moves constants and words of the constant bank out of registers and into the instructions that
// use them.
//
//   mov  r1, c22
//   add4 r2, r0, r1        ldx  r3, [c22 + r0 * 4]
//   ldw  r3, [r2 + 0]  ->  fmul r5, r3, c23          with 0x40490fdb as a literal in c23
//   lui  r4, 0x40490
//   ori  r4, r4, 0xfdb
//   fmul r5, r4, r3
//
// Neither kind of value changes during a launch, so it may be read anywhere. The code is in SSA
// form, and a later pass removes what is left unused.
#include "compiler/target/HeddleMachineFunctionInfo.h"
#include "compiler/target/HeddleSubtarget.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace heddle;
using namespace llvm::Heddle;

namespace {

/// Code outside loops leaves this many words of the bank for loops that are compiled later. It is
/// an estimate: about the constants of one inner loop.
constexpr unsigned WordsKeptForLoops = 16;
/// The library's routines for rare operands leave half of the bank to the code that calls them.
constexpr unsigned WordsKeptByColdCode = HD_BANK_WORDS / 2;

/// A value that needs no register.
struct Fixed {
    enum { Number, DataAddress, BankWord } Kind;
    int32_t Value;

    std::optional<Fixed> plus(int64_t Bytes) const {
        if (Kind == BankWord && Bytes)
            return std::nullopt;
        return Fixed{Kind, int32_t(Value + Bytes)};
    }
};

class FoldOperands : public MachineFunctionPass {
  public:
    static inline char ID;
    FoldOperands() : MachineFunctionPass(ID) {}

    void getAnalysisUsage(AnalysisUsage &AU) const override {
        AU.setPreservesCFG();
        AU.addRequired<MachineLoopInfoWrapperPass>();
        MachineFunctionPass::getAnalysisUsage(AU);
    }

    bool runOnMachineFunction(MachineFunction &MF) override {
        KernelInfo = &infoOf(MF).getKernelInfo();
        MRI = &MF.getRegInfo();
        TII = &instructionsOf(MF);
        const MachineLoopInfo &Loops = getAnalysis<MachineLoopInfoWrapperPass>().getLI();

        ReversePostOrderTraversal<MachineFunction *> Order(&MF);
        SmallVector<MachineBasicBlock *> Blocks(Order.begin(), Order.end());
        for (MachineBasicBlock *MBB : Blocks)
            for (MachineInstr &MI : *MBB)
                evaluate(MI);

        // The innermost loops have first call on the bank. Uses come before their definitions, so
        // that those which become dead take no literal.
        std::reverse(Blocks.begin(), Blocks.end());
        stable_sort(Blocks, [&](MachineBasicBlock *A, MachineBasicBlock *B) {
            return Loops.getLoopDepth(A) > Loops.getLoopDepth(B);
        });
        for (MachineBasicBlock *MBB : Blocks) {
            KeepFree = MF.getFunction().hasFnAttribute(Attribute::Cold) ? WordsKeptByColdCode
                       : Loops.getLoopFor(MBB)                          ? 0
                                                                        : WordsKeptForLoops;
            for (MachineInstr &MI : make_early_inc_range(reverse(*MBB)))
                fold(MI);
        }
        Known.clear();
        Extended.clear();
        return true;
    }

  private:
    std::optional<Fixed> fixed(const MachineOperand &Operand) const {
        auto Found = Operand.isReg() ? Known.find(Operand.getReg()) : Known.end();
        return Found == Known.end() ? std::nullopt : std::optional(Found->second);
    }

    MachineInstr *definition(const MachineOperand &Operand) const {
        return Operand.isReg() && Operand.getReg().isVirtual() ? MRI->getVRegDef(Operand.getReg())
                                                               : nullptr;
    }

    /// Records whether the instruction's result is fixed.
    void evaluate(MachineInstr &MI) {
        std::optional<Fixed> Result;
        if (MI.getOpcode() == FRAME_ADDRESS) {
            uint32_t Offset =
                infoOf(*MI.getMF())
                    .getSlotOffset(MI.getMF()->getFrameInfo(), MI.getOperand(1).getIndex());
            Result = {Fixed::Number, int32_t(HD_WINDOW_PRIVATE + Offset)};
        } else if (MI.getOpcode() == CONSTANT) {
            Result = {Fixed::Number, int32_t(MI.getOperand(1).getImm())};
        } else if (MI.getOpcode() == MOV) {
            int32_t Word = bankWord(MI.getOperand(1).getImm());
            Result = KernelInfo->literalAt(Word) ? Fixed{Fixed::DataAddress, 0}
                                                 : Fixed{Fixed::BankWord, Word};
        } else if (MI.isCopy() && MI.getOperand(0).getReg().isVirtual()) {
            Result = fixed(MI.getOperand(1));
        } else if (MI.getOpcode() == ADD) {
            std::optional<Fixed> A = fixed(MI.getOperand(1)), B = fixed(MI.getOperand(2));
            if (A && B && B->Kind == Fixed::Number)
                Result = A->plus(B->Value);
        }
        if (Result)
            Known.try_emplace(MI.getOperand(0).getReg(), *Result);
    }

    /// The value as an operand b, if it can be one.
    std::optional<int64_t> operandFor(std::optional<Fixed> F) {
        if (!F)
            return std::nullopt;
        if (F->Kind == Fixed::BankWord)
            return bankOperand(F->Value);
        if (F->Kind == Fixed::Number && isSmallImmediate(F->Value))
            return F->Value;
        std::optional<unsigned> Word =
            KernelInfo->literalWord(F->Value, F->Kind == Fixed::DataAddress, KeepFree);
        return Word ? std::optional(bankOperand(*Word)) : std::nullopt;
    }

    /// Once for each register, since it visits every use.
    void extendLife(Register Reg) {
        if (Extended.insert(Reg).second)
            MRI->clearKillFlags(Reg);
    }

    /// Keeps the first `Kept` operands, and gives the instruction a last one.
    void rewrite(MachineInstr &MI, unsigned Opcode, unsigned Kept, MachineOperand Last) {
        while (MI.getNumOperands() > Kept)
            MI.removeOperand(Kept);
        MI.setDesc(TII->get(Opcode));
        if (Last.isReg())
            extendLife(Last.getReg());
        MI.addOperand(Last.isReg() ? MachineOperand::CreateReg(Last.getReg(), false) : Last);
    }

    void materialize(MachineInstr &MI, Fixed F) {
        bool IsNumber = F.Kind == Fixed::Number;
        std::optional<int64_t> B =
            IsNumber && fitsOneInstruction(F.Value) ? std::nullopt : operandFor(F);
        if (B || IsNumber)
            rewrite(MI, B ? MOV : CONSTANT, 1, MachineOperand::CreateImm(B ? *B : F.Value));
    }

    // Worth it when the add4 goes away, without keeping two registers alive in place of one.
    void foldIndex(MachineInstr &Access) {
        MachineInstr *Sum = definition(Access.getOperand(1));
        if (!Sum || Sum->getOpcode() != ADD4)
            return;
        int64_t Offset = Access.getOperand(2).getImm();
        bool AllAlike =
            all_of(MRI->use_nodbg_instructions(Sum->getOperand(0).getReg()), [&](auto &Use) {
                return (Use.getOpcode() == LDW || Use.getOpcode() == STW) &&
                       Use.getOperand(2).getImm() == Offset && definition(Use.getOperand(0)) != Sum;
            });
        if (!AllAlike)
            return;
        MachineOperand Base = Sum->getOperand(2);
        std::optional<Fixed> F = fixed(Base);
        if (std::optional<int64_t> B = operandFor(F ? F->plus(Offset) : std::nullopt))
            Base = MachineOperand::CreateImm(*B);
        else if (Offset || (Base.isReg() && Sum->getParent() != Access.getParent()))
            return;
        Register Index = Sum->getOperand(1).getReg();
        extendLife(Index);
        Access.getOperand(1).setReg(Index);
        Access.getOperand(1).setIsKill(false);
        rewrite(Access, Access.getOpcode() == LDW ? LDX : STX, 2, Base);
    }

    void foldLocalId(MachineInstr &Add) {
        for (unsigned Side : {1, 2}) {
            MachineInstr *Id = definition(Add.getOperand(Side));
            if (!Id || !is_contained({LID_X, LID_Y, LID_Z}, Id->getOpcode()) ||
                !Id->getOperand(1).isIdenticalTo(MachineOperand::CreateImm(0)))
                continue;
            MachineOperand Other = Add.getOperand(3 - Side);
            std::optional<int64_t> B = operandFor(fixed(Other));
            rewrite(Add, Id->getOpcode(), 1, B ? MachineOperand::CreateImm(*B) : Other);
            return;
        }
    }

    // A product that only sums use goes into each of them, since mad costs no more than add.
    void foldProduct(MachineInstr &Product) {
        Register Result = Product.getOperand(0).getReg();
        auto Addend = [&](MachineInstr &Sum) -> MachineOperand & {
            return Sum.getOperand(Sum.getOperand(1).getReg() == Result ? 2 : 1);
        };
        auto Takes = [&](MachineInstr &Sum) {
            return Sum.getOpcode() == ADD && Sum.getParent() == Product.getParent() &&
                   Addend(Sum).isReg() && Addend(Sum).getReg() != Result && !fixed(Addend(Sum));
        };
        // With two registers for factors, both would have to live as long as the product did.
        if (Product.getOperand(2).isReg() || !all_of(MRI->use_nodbg_instructions(Result), Takes))
            return;
        for (MachineInstr *Sum :
             to_vector(make_pointer_range(MRI->use_nodbg_instructions(Result)))) {
            MachineOperand Other = MachineOperand::CreateReg(Addend(*Sum).getReg(), false);
            rewrite(*Sum, MAD, 1, Product.getOperand(1));
            Sum->addOperand(Product.getOperand(2));
            Sum->addOperand(Other);
        }
        MRI->markUsesInDebugValueAsUndef(Result);
        Product.eraseFromParent();
    }

    /// Exchanges ra and b, if the result can be kept.
    void commute(MachineInstr &MI, unsigned B) {
        if (MI.getOpcode() == SEL) {
            MachineInstr *Test = definition(MI.getOperand(3));
            if (!Test || !oppositeOpcode(Test->getOpcode()) ||
                !MRI->hasOneNonDBGUse(MI.getOperand(3).getReg()))
                return;
            Test->setDesc(TII->get(*oppositeOpcode(Test->getOpcode())));
            MRI->markUsesInDebugValueAsUndef(MI.getOperand(3).getReg());
        } else if (std::optional<unsigned> Opcode = swappedOpcode(MI.getOpcode())) {
            MI.setDesc(TII->get(*Opcode));
        } else {
            return;
        }
        MachineOperand &First = MI.getOperand(B - 1), &Second = MI.getOperand(B);
        Register Was = First.getReg();
        First.setReg(Second.getReg());
        Second.setReg(Was);
        First.setIsKill(false);
        Second.setIsKill(false);
    }

    bool foldImmediate(MachineInstr &MI, int64_t Value) {
        static const std::pair<unsigned, unsigned> Forms[] = {
            {ADD, ADDI}, {SUB, ADDI}, {AND, ANDI}, {OR, ORI}, {XOR, XORI}, {MUL, MULI}};
        int64_t Immediate = MI.getOpcode() == SUB ? -Value : Value;
        for (auto [General, Wide] : Forms)
            if (MI.getOpcode() == General && !isSmallImmediate(Value) && isImm14(Immediate)) {
                rewrite(MI, Wide, 2, MachineOperand::CreateImm(Immediate));
                return true;
            }
        return false;
    }

    void foldB(MachineInstr &MI) {
        ArrayRef<MCOperandInfo> Operands = MI.getDesc().operands();
        const auto *Found = find_if(Operands, [](const MCOperandInfo &Info) {
            return Info.RegClass == GPRRegClassID && Info.OperandType == MCOI::OPERAND_UNKNOWN;
        });
        unsigned B = Found - Operands.begin();
        if (Found == Operands.end() || !MI.getOperand(B).isReg())
            return;
        if (!fixed(MI.getOperand(B)) && fixed(MI.getOperand(B - 1)))
            commute(MI, B);
        std::optional<Fixed> F = fixed(MI.getOperand(B));
        if (F && F->Kind == Fixed::Number && foldImmediate(MI, F->Value))
            return;
        if (std::optional<int64_t> Operand = operandFor(F))
            MI.getOperand(B).ChangeToImmediate(*Operand);
    }

    void fold(MachineInstr &MI) {
        if (MI.isDebugInstr())
            return;
        unsigned Opcode = MI.getOpcode();
        std::optional<Fixed> Result =
            MI.getNumExplicitDefs() ? fixed(MI.getOperand(0)) : std::nullopt;
        // The pass that removes dead instructions leaves large functions alone.
        bool MayGo = Result || (MI.getMF()->getFunction().hasOptNone() &&
                                is_contained({ADD4, LID_X, LID_Y, LID_Z}, Opcode));
        if (MayGo && MRI->use_nodbg_empty(MI.getOperand(0).getReg())) {
            MRI->markUsesInDebugValueAsUndef(MI.getOperand(0).getReg());
            MI.eraseFromParent();
            return;
        }
        if (Result)
            materialize(MI, *Result);
        else if (Opcode == LDW || Opcode == STW)
            foldIndex(MI);
        else if (Opcode == ADD)
            foldLocalId(MI);
        foldB(MI);
        if (MI.getOpcode() == MUL)
            foldProduct(MI);
    }

    HeddleKernelInfo *KernelInfo = nullptr;
    MachineRegisterInfo *MRI = nullptr;
    const HeddleInstrInfo *TII = nullptr;
    DenseMap<Register, Fixed> Known;
    DenseSet<Register> Extended;
    unsigned KeepFree = 0;
};

} // namespace

FunctionPass *heddle::createFoldOperands() {
    return new FoldOperands;
}

void heddle::registerFoldOperands() {
    registerPass("heddle-fold-operands", "Heddle operand folding", &FoldOperands::ID);
}
