#include "compiler/target/HeddleKernelInfo.h"

using namespace heddle;

std::optional<unsigned> HeddleKernelInfo::literalWord(uint32_t Value, bool IsAddress,
                                                      unsigned KeepFree) {
    for (const hd_binary_literal &Literal : K.Literals)
        if (Literal.value == Value && Literal.is_address == IsAddress)
            return Literal.word;
    unsigned Word = K.firstLiteralWord() + K.Literals.size();
    if (Word + KeepFree >= HD_BANK_WORDS)
        return std::nullopt;
    K.Literals.push_back({Word, Value, IsAddress});
    return Word;
}

const hd_binary_literal *HeddleKernelInfo::literalAt(unsigned Word) const {
    unsigned First = K.firstLiteralWord();
    return Word >= First ? &K.Literals[Word - First] : nullptr;
}
