// The command line, and OpenCL's build options.
#include "compiler/driver/Driver.h"
#include "hw/config.h"
#include "hw/version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace heddle;

static constexpr const char *Usage = R"(Usage: heddle-cc [options] INPUT...

Compiles OpenCL C, LLVM IR (.ll, .bc) or assembly (.s) for the Heddle GPU. An input is a source
file, a program binary, or - for standard input. Several inputs are linked.

  -o FILE             The output; - is standard output. Default: a.elf, or - for text
  --board NAME|F.ini  The target's configuration. Default: ulx3s
  --registers 32|64   The target's registers, instead of the board's
  --fma-units N       The target's FMA units, instead of the board's; 0 is no FPU
  --features N        The target's identity word `features`, instead of the board's
  --lanes N           The size of a sub-group, instead of the board's
  --max-group-size N  The largest group, instead of the board's
  --full-profile      The device has the full profile, not the embedded one
  --fp64              The device advertises cl_khr_fp64, so 0.5 is a double
  -c                  Compile to an object
  -create-library     Link to a library
  -E                  Write the preprocessed source
  -S                  Write assembly
  --disassemble       Write assembly with addresses and encodings
  -x cl|ir|assembly   The language of the sources
  --header NAME FILE  #include "NAME" finds FILE
  --options STRING    OpenCL's build options in one string
  -D, -I, -w, -Werror, -g, -cl-...
                      OpenCL's build options
  --check             Add the checks of HEDDLE_CHECK to kernels of OpenCL C
  --debug             Describe variables and calls in DWARF, for heddle debug
  --variant KERNEL,N,...
                      Build one kernel, for the given image formats and samplers
  --dependencies      Write the files that were read in front of the binary, for a cache
  --print-ir          Print each kernel's final LLVM IR to standard error
  --verify            Check the compiler's own work after each pass
  -mllvm OPTION       Pass an option to LLVM, such as -print-after-all or -time-passes
  --help, --version
)";

namespace {

[[noreturn]] void refuse(const Twine &Why) {
    fail(Why, HD_CC_BAD_OPTIONS);
}

struct Words {
    ArrayRef<const char *> Left;

    StringRef next() {
        StringRef Word = Left.front();
        Left = Left.drop_front();
        return Word;
    }
    StringRef valueOf(StringRef Option) {
        if (Left.empty())
            refuse("the option " + Option + " needs a value");
        return next();
    }
    unsigned numberOf(StringRef Option) {
        unsigned Number = 0;
        if (StringRef Value = valueOf(Option); Value.getAsInteger(10, Number))
            refuse("the option " + Option + " needs a number, not '" + Value + "'");
        return Number;
    }
};

void parseOpenCLOption(StringRef Option, Words &Rest, Options &O) {
    static constexpr StringRef ForClang[] = {"-w",
                                             "-Werror",
                                             "-cl-single-precision-constant",
                                             "-cl-mad-enable",
                                             "-cl-uniform-work-group-size",
                                             "-cl-no-signed-zeros",
                                             "-cl-unsafe-math-optimizations",
                                             "-cl-finite-math-only",
                                             "-cl-fast-relaxed-math"};
    // These ask for what is always so, or allow what would gain nothing.
    static constexpr StringRef WithoutEffect[] = {"-g",
                                                  "-cl-kernel-arg-info",
                                                  "-cl-denorms-are-zero",
                                                  "-cl-fp32-correctly-rounded-divide-sqrt",
                                                  "-cl-no-subgroup-ifp",
                                                  "-cl-no-signed-zeroes",
                                                  "-cl-strict-aliasing",
                                                  "-enable-link-options"};
    if (Option.starts_with("-D") || Option.starts_with("-I") || Option.starts_with("-U")) {
        StringRef Value = Option.size() > 2 ? Option.drop_front(2) : Rest.valueOf(Option);
        // Clang reads arguments from the file that a word starting with @ names.
        if (!Value.empty())
            O.ClangFlags.push_back((Option.take_front(2) + Value).str());
    } else if (Option.starts_with("-cl-std=")) {
        std::string Version = Option.split('=').second.upper();
        O.IsCXX = is_contained({"CLC++", "CLC++1.0", "CLC++2021"}, Version);
        O.IsVersion2 = O.IsCXX || Version == "CL2.0" || Version == "CL3.0";
        if (!O.IsVersion2 && !is_contained({"CL1.0", "CL1.1", "CL1.2"}, Version))
            refuse(
                "'" + Option +
                "' is not supported; use CL1.0, CL1.1, CL1.2, CL2.0, CL3.0, CLC++1.0 or CLC++2021");
        O.ClangFlags.push_back("-cl-std=" + Version);
    } else if (Option == "-cl-opt-disable") {
        O.Unoptimized = true;
    } else if (Option == "-create-library") {
        O.Kind = HD_BINARY_LIBRARY;
    } else if (is_contained(ForClang, Option)) {
        O.ClangFlags.push_back(Option.str());
    } else if (!is_contained(WithoutEffect, Option)) {
        refuse("unknown option '" + Option + "'; heddle-cc --help lists the options");
    }
}

void recordOptions(StringRef Text, Options &O) {
    O.OpenCLOptions += (O.OpenCLOptions.empty() ? "" : " ") + Text.str();
}

void parseOptionString(StringRef Text, Options &O) {
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Split;
    cl::TokenizeGNUCommandLine(Text, Saver, Split);
    for (Words Rest{Split}; !Rest.Left.empty();)
        parseOpenCLOption(Rest.next(), Rest, O);
    recordOptions(Text, O);
}

void parseVariant(StringRef Text, Options &O) {
    SmallVector<StringRef> Parts;
    Text.split(Parts, ',');
    O.Variant = Parts.front();
    O.VariantNumbers.clear();
    for (StringRef Part : drop_begin(Parts))
        if (Part.getAsInteger(0, O.VariantNumbers.emplace_back()))
            refuse("'" + Part + "' is no number; --variant takes KERNEL,NUMBER,...");
}

Machine readBoard(StringRef Board, Options &O) {
    std::string Path = Board.str();
    if (!Board.ends_with_insensitive(".ini")) {
        Path = installedPath("share/heddle/configs/" + Board.lower() + ".ini");
        if (!sys::fs::exists(Path))
            refuse("unknown board '" + Board + "'; name a .ini file, or one of those in " +
                   installedPath("share/heddle/configs"));
    }
    hd_config Config;
    char Problem[512];
    if (!hd_config_read(&Config, Path.c_str(), Problem, sizeof Problem))
        refuse(Problem);
    O.FullProfile |= hd_has_full_profile(&Config);
    O.Doubles |= hd_always_has_fp64(&Config);
    O.Lanes = Config.lanes;
    O.MaxGroupSize = Config.max_group_size;
    return {Config.registers, hd_features(&Config)};
}

[[noreturn]] void answer(const Twine &Text) {
    writeFile("-", Text.str());
    std::_Exit(HD_CC_SUCCESS);
}

} // namespace

Options heddle::parseCommandLine(ArrayRef<const char *> Arguments) {
    Options O;
    std::optional<StringRef> Board;
    std::optional<unsigned> Registers, Units, Features, Lanes, MaxGroupSize;
    for (Words Rest{Arguments}; !Rest.Left.empty();) {
        const char *const *First = Rest.Left.begin();
        StringRef Word = Rest.next();
        if (Word == "-" || !Word.starts_with("-")) {
            O.Inputs.push_back(Word.str());
        } else if (Word == "--help" || Word == "-h") {
            answer(Usage);
        } else if (Word == "--version") {
            answer("heddle-cc " HD_VERSION "\nISA " + Twine(HD_ISA_VERSION) + ", binary format " +
                   Twine(HD_BINARY_VERSION) + ", LLVM " LLVM_VERSION_STRING "\n");
        } else if (Word == "-o") {
            O.OutputPath = Rest.valueOf(Word);
        } else if (Word == "--board") {
            Board = Rest.valueOf(Word);
        } else if (Word == "--registers") {
            Registers = Rest.numberOf(Word);
        } else if (Word == "--fma-units") {
            Units = Rest.numberOf(Word);
        } else if (Word == "--features") {
            Features = Rest.numberOf(Word);
        } else if (Word == "--lanes") {
            Lanes = Rest.numberOf(Word);
        } else if (Word == "--max-group-size") {
            MaxGroupSize = Rest.numberOf(Word);
        } else if (Word == "--full-profile") {
            O.FullProfile = true;
        } else if (Word == "--fp64") {
            O.Doubles = true;
        } else if (Word == "-c") {
            O.Kind = HD_BINARY_OBJECT;
        } else if (Word == "-E") {
            O.Output = Options::Preprocessed;
        } else if (Word == "-S") {
            O.Output = Options::Assembly;
        } else if (Word == "--disassemble") {
            O.Output = Options::Disassembly;
        } else if (Word == "-x") {
            StringRef Language = Rest.valueOf(Word);
            if (Language != "cl" && Language != "ir" && Language != "assembly")
                refuse("unknown language '" + Language + "'; use cl, ir or assembly");
            O.Language = Language == "cl"   ? Options::OpenCL
                         : Language == "ir" ? Options::IRLanguage
                                            : Options::AssemblyLanguage;
        } else if (Word == "--header") {
            StringRef Name = Rest.valueOf(Word);
            O.Headers.emplace_back(Name, Rest.valueOf(Word));
        } else if (Word == "--options") {
            parseOptionString(Rest.valueOf(Word), O);
        } else if (Word == "--check") {
            O.Check = true;
        } else if (Word == "--debug") {
            O.ClangFlags.insert(O.ClangFlags.end(),
                                {"-debug-info-kind=standalone", "-dwarf-version=4"});
        } else if (Word == "--variant") {
            parseVariant(Rest.valueOf(Word), O);
        } else if (Word == "--dependencies") {
            O.ListDependencies = true;
        } else if (Word == "--print-ir") {
            O.PrintIR = true;
        } else if (Word == "-mllvm") {
            O.LLVMFlags.push_back(Rest.valueOf(Word).str());
        } else if (Word == "--verify") {
            O.Verify = true;
        } else {
            parseOpenCLOption(Word, Rest, O);
            recordOptions(join(std::vector<StringRef>(First, Rest.Left.begin()), " "), O);
        }
    }

    if (O.Inputs.empty())
        refuse("there is no input; heddle-cc --help shows how to give one");
    if (O.Kind != HD_BINARY_EXECUTABLE &&
        (O.Output == Options::Assembly || O.Output == Options::Disassembly))
        refuse("objects and libraries have no machine code; leave out -c and -create-library");
    if (Registers && Registers != NarrowRegisters && Registers != WideRegisters)
        refuse("--registers must be 32 or 64");
    O.HasTarget = Board || Registers || Units || Features || Lanes || MaxGroupSize;
    if (Board || !Registers || !(Units || Features) || !Lanes || !MaxGroupSize)
        O.Target = readBoard(Board.value_or("ulx3s"), O);
    O.Target = {Registers.value_or(O.Target.Registers),
                Features.value_or(O.Target.Features) & HD_COMPILED_FEATURES};
    if (Units)
        O.Target.Features =
            *Units ? O.Target.Features | HD_FEATURE_FLOAT : O.Target.Features & ~HD_FEATURE_FLOAT;
    if (!O.Target.hasFPU())
        O.Target.Features &= ~HD_FEATURE_SPECIAL_FUNCTIONS;
    O.Lanes = Lanes.value_or(O.Lanes);
    O.MaxGroupSize = MaxGroupSize.value_or(O.MaxGroupSize);
    if (!isPowerOf2_32(O.Lanes) || O.Lanes > HD_MAX_LANES || !isPowerOf2_32(O.MaxGroupSize) ||
        O.MaxGroupSize > HD_MAX_GROUP_SIZE)
        refuse("--lanes and --max-group-size must be powers of two, up to " + Twine(HD_MAX_LANES) +
               " and " + Twine(HD_MAX_GROUP_SIZE));
    if (O.OutputPath.empty())
        O.OutputPath = O.Output == Options::Binary ? "a.elf" : "-";
    return O;
}
