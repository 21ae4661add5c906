// LLVM's global options: the ones that Heddle always sets, and those of -mllvm.
#include "compiler/driver/Driver.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

// LLVM has no other way to set these.
static constexpr const char *Tuning[] = {
    // A branch that parts the lanes runs both of its sides, so it pays to turn longer ones into
    // selects than on a CPU, where the thresholds are 4 and 2.
    "-two-entry-phi-node-folding-threshold=6",
    "-phi-node-folding-threshold=3",
    // There is no memcpy or memset that is faster than the loop it would replace.
    "-disable-loop-idiom-all",
};

static bool parse(ArrayRef<const char *> Flags, raw_ostream &Problems) {
    std::vector<const char *> Words = {"heddle-cc"};
    append_range(Words, Flags);
    return cl::ParseCommandLineOptions(int(Words.size()), Words.data(), "", &Problems);
}

/// LLVM looks at these only once it builds its passes, and then takes a mistake for a fatal error.
static void checkPassName(StringRef Flag) {
    auto [Option, Value] = Flag.ltrim('-').split('=');
    if (Option == "start-before" || Option == "start-after")
        heddle::fail("'" + Flag +
                         "' needs machine IR as input, which heddle-cc does not read; use "
                         "-stop-before or -stop-after",
                     HD_CC_BAD_OPTIONS);
    if ((Option == "stop-before" || Option == "stop-after") &&
        !PassRegistry::getPassRegistry()->getPassInfo(Value.split(',').first))
        heddle::fail("the code generator has no pass '" + Value +
                         "'; -mllvm -debug-pass=Arguments lists them",
                     HD_CC_BAD_OPTIONS);
}

void heddle::configureLLVM(ArrayRef<std::string> Flags) {
    parse(Tuning, errs());
    for (const std::string &Flag : Flags) {
        checkPassName(Flag);
        std::string Problems;
        raw_string_ostream Out(Problems);
        if (StringRef(Flag).starts_with("-") && parse(Flag.c_str(), Out))
            continue;
        StringRef Guess = StringRef(Problems).split("Did you mean ").second.split('?').first;
        fail("LLVM does not accept '" + Flag + "'; " +
                 (Guess.empty() ? "-mllvm -help-hidden lists its options and their values"
                                : "did you mean " + Guess.str() + "?"),
             HD_CC_BAD_OPTIONS);
    }
}
