// heddle-cc: reads the inputs, links them, and writes the output that was asked for.
#include "compiler/driver/Guard.h"
#include "compiler/mc/Tools.h"
#include "compiler/opencl/OpenCL.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/PassTimingInfo.h"
#include "llvm/Pass.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using namespace heddle;

namespace {

/// A source file is a program with only its text, and a header of zeros.
struct Input : Program {
    std::string Name;
    bool IsAssembly = false, IsIR = false;

    bool isBinary() const {
        return Header.kind != 0;
    }
};

Input readInput(StringRef Path, const Options &O) {
    Input In;
    In.Name = Path == "-" ? HD_SOURCE_NAME : Path;
    beginStep(In.Name, "reading this file");
    std::string Bytes = readFile(Path);
    StringRef Text = Bytes;
    if (Text.starts_with(ELF::ElfMagic)) {
        static_cast<Program &>(In) = readBinary(Bytes, In.Name);
        In.IsAssembly = In.IR.empty();
        return In;
    }
    In.IsIR = O.Language == Options::ByFileName
                  ? Path.ends_with_insensitive(".ll") || Path.ends_with_insensitive(".bc")
                  : O.Language == Options::IRLanguage;
    if (hasUTF16ByteOrderMark({Text.begin(), Text.end()}))
        failAt(In.Name, "the file is UTF-16; save it as UTF-8");
    Text.consume_front("\xef\xbb\xbf");
    if (In.IsIR) {
        In.IR = readIR(Text, In.Name);
        return In;
    }
    In.Source = Text;
    // Clang ends a line at a lone CR, and the assembler would not.
    for (size_t I = 0; I < Text.size(); I++)
        if (Text[I] == '\r' && !Text.substr(I + 1).starts_with("\n"))
            In.Source[I] = '\n';
    In.IsAssembly = O.Language == Options::ByFileName ? Path.ends_with_insensitive(".s")
                                                      : O.Language == Options::AssemblyLanguage;
    return In;
}

void reportDiagnostic(const DiagnosticInfo *Diagnostic, void *) {
    // The optimiser's remarks, such as a loop that it could not unroll, are nothing to act on.
    if (Diagnostic->getSeverity() != DS_Error)
        return;
    std::string Text;
    raw_string_ostream Out(Text);
    DiagnosticPrinterRawOStream Printer(Out);
    Diagnostic->print(Printer);
    fail(Text);
}

std::unique_ptr<Module> moduleOf(const Input &In, const Options &O, LLVMContext &Context) {
    if (In.IsAssembly)
        failAt(In.Name, "assembly cannot be linked, or made an object; give it as the only input");
    std::unique_ptr<Module> M =
        readModule(In.isBinary() || In.IsIR ? In.IR : runClang(In.Source, In.Name, O), Context);
    if (!M && In.isBinary())
        failAt(In.Name, "its LLVM IR is damaged", HD_CC_BAD_BINARY);
    if (!M)
        failAt(In.Name,
               "Clang made invalid code of this source, as it does of some of its own "
               "__builtin and __atomic functions on floats; use OpenCL's functions instead");
    if (O.Unoptimized)
        for (Function &F : *M)
            if (F.getCallingConv() == CallingConv::SPIR_KERNEL)
                F.addFnAttr(UnoptimizedAttribute);
    return M;
}

Program build(ArrayRef<Input> Inputs, const Options &O) {
    const Input &First = Inputs.front();
    Program P;
    P.Header = {HD_BINARY_VERSION, O.Kind, HD_ISA_VERSION, O.Target.Registers,
                O.Target.Features, 0};
    P.Options = O.OpenCLOptions;
    if (Inputs.size() == 1) {
        P.Source = First.Source;
        if (P.Options.empty())
            P.Options = First.Options;
        if (First.IsAssembly && O.Kind == HD_BINARY_EXECUTABLE) {
            P.Kernels = assemble(First.Source, First.Name, O.Target);
            return P;
        }
    }
    LLVMContext Context;
    Context.setDiagnosticHandlerCallBack(reportDiagnostic);
    std::unique_ptr<Module> Whole = moduleOf(First, O, Context);
    for (const Input &In : Inputs.drop_front())
        linkModule(*Whole, moduleOf(In, O, Context));
    raw_string_ostream IR(P.IR);
    WriteBitcodeToFile(*Whole, IR);
    if (First.IsIR && O.Kind == HD_BINARY_EXECUTABLE && none_of(*Whole, isKernel)) {
        if (O.Output == Options::Binary)
            failAt(First.Name, "there is no kernel; define one with 'spir_kernel', or list the "
                               "code of the functions with -S");
        P.Kernels = buildFunctions(*Whole, O);
    } else if (O.Kind == HD_BINARY_EXECUTABLE) {
        P.Kernels = buildKernels(*Whole, O);
        P.Header.flags = (O.Check ? HD_PROGRAM_CHECKED : 0) | groupFlagsOf(*Whole, O);
    }
    return P;
}

std::string produce(ArrayRef<Input> Inputs, const Options &O) {
    if (O.Output == Options::Binary) {
        std::string Binary = writeBinary(build(Inputs, O));
        return O.ListDependencies ? listDependencies() + Binary : Binary;
    }
    std::string Text;
    raw_string_ostream Out(Text);
    if (O.Output == Options::Preprocessed) {
        for (const Input &In : Inputs)
            Out << (In.IsIR || In.IsAssembly || In.isBinary() ? In.Source
                                                              : runClang(In.Source, In.Name, O));
        return Text;
    }
    const Program &First = Inputs.front();
    bool AsItIs = Inputs.size() == 1 && !O.HasTarget && !O.Check && !O.Unoptimized &&
                  O.Variant.empty() && !First.Kernels.empty() &&
                  First.Header.isa_version == HD_ISA_VERSION;
    for (const Kernel &K : AsItIs ? First.Kernels : build(Inputs, O).Kernels)
        if (stopsAtMachineIR() && !AsItIs && !Inputs.front().IsAssembly)
            Out << K.Code;
        else
            printKernel(K, O.Output == Options::Disassembly, Out);
    return Text;
}

void run(ArrayRef<const char *> Arguments) {
    Options O = parseCommandLine(Arguments);
    registerTarget();
    configureLLVM(O.LLVMFlags);
    if (stopsAtMachineIR() && O.Output != Options::Assembly)
        fail("a code generator that stops early makes no binary; add -S to see its machine IR",
             HD_CC_BAD_OPTIONS);

    std::vector<Input> Inputs;
    for (const std::string &Path : O.Inputs)
        Inputs.push_back(readInput(Path, O));
    writeFile(O.OutputPath, produce(Inputs, O));
    if (TimePassesIsEnabled)
        reportAndResetTimings();
}

} // namespace

int main(int Count, const char **Arguments) {
    runGuarded([&] { run(ArrayRef(Arguments, Count).drop_front()); });
    // Taking LLVM's static objects apart would only cost time.
    std::_Exit(HD_CC_SUCCESS);
}
