// heddle-cc's command line and files.
#ifndef HEDDLE_DRIVER_DRIVER_H
#define HEDDLE_DRIVER_DRIVER_H

#include "compiler/Program.h"
#include "llvm/ADT/ArrayRef.h"

namespace heddle {

struct Options {
    enum { Binary, Preprocessed, Assembly, Disassembly } Output = Binary;
    enum { ByFileName, OpenCL, AssemblyLanguage, IRLanguage } Language = ByFileName;
    uint32_t Kind = HD_BINARY_EXECUTABLE;
    Machine Target{};
    /// Whether the command line named a target, so that a binary for another must be recompiled.
    bool HasTarget = false;
    /// What the device advertises.
    bool FullProfile = false, Doubles = false;
    unsigned Lanes = 0, MaxGroupSize = 0;
    /// Whether -cl-std names OpenCL C 2.0 or later, or C++; and whether it names C++.
    bool IsVersion2 = false, IsCXX = false;
    bool Unoptimized = false, Check = false, Verify = false, PrintIR = false;
    bool ListDependencies = false;
    std::string OutputPath;
    std::vector<std::string> Inputs, ClangFlags, LLVMFlags;
    std::vector<std::pair<std::string, std::string>> Headers;
    /// The OpenCL options as they were given, for the binary.
    std::string OpenCLOptions;
    /// The one kernel that --variant names, and the formats and samplers that it is built for.
    std::string Variant;
    std::vector<uint32_t> VariantNumbers;
};

Options parseCommandLine(llvm::ArrayRef<const char *> Arguments);

/// Sets LLVM's own options: our tuning, and then those of -mllvm.
void configureLLVM(llvm::ArrayRef<std::string> Flags);

/// Reads a file, or standard input for "-".
std::string readFile(llvm::StringRef Path);
void writeFile(llvm::StringRef Path, llvm::StringRef Contents);
/// A path below the folder that holds bin/heddle-cc.
std::string installedPath(const llvm::Twine &Relative);

/// Checks LLVM IR, as text or bitcode, and returns its bitcode.
std::string readIR(llvm::StringRef Bytes, llvm::StringRef Name);

std::string writeBinary(const Program &P);
/// Leaves out the kernels of a binary of another version.
Program readBinary(llvm::StringRef Bytes, llvm::StringRef Name);

} // namespace heddle

#endif
