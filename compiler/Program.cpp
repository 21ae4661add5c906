#include "compiler/Program.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>

using namespace llvm;

namespace heddle {

// Assembly programs rely on where arguments go, so this number cannot change.
static constexpr unsigned ArgumentWords = 64;

unsigned Kernel::firstUniformWord() const {
    for (auto A = Arguments.rbegin(); A != Arguments.rend(); ++A)
        if (A->Fields.place == HD_PLACE_BANK)
            return divideCeil(A->Fields.offset + A->Fields.size, WordBytes);
    return HD_BANK_FIRST_FREE;
}

unsigned Kernel::firstLiteralWord() const {
    unsigned Word = firstUniformWord();
    for (const hd_binary_uniform &Uniform : Uniforms)
        if (Uniform.operation == HD_UNIFORM_SET)
            Word = std::max(Word, Uniform.operands[0] + 1);
    return Word;
}

const hd_binary_argument &Kernel::addArgument(KernelArgument Argument) {
    hd_binary_argument &Fields = Argument.Fields;
    unsigned Word = firstLiteralWord(), Words = divideCeil(Fields.size, WordBytes);
    if (Word + Words <= HD_BANK_FIRST_FREE + ArgumentWords) {
        Fields.place = HD_PLACE_BANK;
        Fields.offset = Word * WordBytes;
    } else {
        Fields.place = HD_PLACE_BLOCK;
        Fields.offset = BlockBytes;
        BlockBytes += Words * WordBytes;
    }
    return Arguments.emplace_back(std::move(Argument)).Fields;
}

void failAt(const Twine &Place, const Twine &Message, int Status) {
    errs() << Place << ": error: " << Message << '\n';
    std::_Exit(Status);
}

void fail(const Twine &Message, int Status) {
    failAt("heddle-cc", Message, Status);
}

} // namespace heddle
