// Lets the targets call heddle-cc's parsers, which end the process on bad input, many times.
#include "compiler/driver/Driver.h"
#include "tests/deep/fuzz/fuzz.h"

using namespace llvm;

namespace {
struct Refusal {
    int Status;
};
} // namespace

void heddle::failAt(const Twine &Place, const Twine &Message, int Status) {
    ENSURE(!(Place + Message).str().empty());
    throw Refusal{Status};
}

void heddle::fail(const Twine &Message, int Status) {
    failAt("", Message, Status);
}

// No build option may reach a file.
void heddle::writeFile(StringRef, StringRef) {
    __builtin_trap();
}

std::string heddle::installedPath(const Twine &) {
    __builtin_trap();
}

int compiler_reads_binary(const uint8_t *data, size_t size) try {
    heddle::readBinary({reinterpret_cast<const char *>(data), size}, "input");
    return true;
} catch (Refusal Why) {
    ENSURE(Why.Status == HD_CC_BAD_BINARY);
    return false;
}

int compiler_reads_options(const char *text) try {
    heddle::Options O =
        heddle::parseCommandLine({"--registers", "32", "--features", "0", "--lanes", "2",
                                  "--max-group-size", "16", "--options", text, "-"});
    ENSURE(O.OpenCLOptions == text && O.Inputs.size() == 1 && O.Headers.empty());
    // Clang has options that load plug-ins and write files.
    for (StringRef Flag : O.ClangFlags)
        ENSURE(Flag.starts_with("-cl-") || Flag == "-w" || Flag == "-Werror" ||
               (Flag.size() > 2 && Flag[0] == '-' && StringRef("DIU").contains(Flag[1])));
    return true;
} catch (Refusal Why) {
    ENSURE(Why.Status == HD_CC_BAD_OPTIONS);
    return false;
}
