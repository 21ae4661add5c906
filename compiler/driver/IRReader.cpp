// Reads LLVM IR that a user gives, as text or bitcode.
#include "llvm/IRReader/IRReader.h"
#include "compiler/driver/Driver.h"
#include "compiler/target/CodeGen.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

std::string heddle::readIR(StringRef Bytes, StringRef Name) {
    LLVMContext Context;
    SMDiagnostic Problem;
    // The file's own layout would give its loads and stores another machine's alignments.
    ParserCallbacks OurLayout([](StringRef, StringRef) { return std::string(DataLayoutString); });
    std::unique_ptr<Module> M = parseIR({Bytes, Name}, Problem, Context, OurLayout);
    if (!M) {
        Problem.print(nullptr, errs(), /*ShowColors=*/false);
        fail("the input is not IR that LLVM " + Twine(LLVM_VERSION_MAJOR) + " can read");
    }
    std::string Text;
    raw_string_ostream Out(Text);
    if (verifyModule(*M, &Out))
        failAt(Name, "the IR is invalid: " + StringRef(Text).rtrim());
    for (Function &F : *M)
        if (F.getCallingConv() == CallingConv::PTX_Kernel)
            F.setCallingConv(CallingConv::SPIR_KERNEL);
    WriteBitcodeToFile(*M, Out);
    return Text;
}
