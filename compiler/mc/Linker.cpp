// Links one kernel. Code and data each start at offset 0; the host adds the data's address.
#include "compiler/mc/Tools.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Endian.h"
#include <map>

using namespace llvm;
using namespace llvm::object;
using namespace llvm::support::endian;
using namespace heddle;

namespace {

/// Sections that are placed one after another.
struct Segment {
    std::string Bytes;
    std::vector<uint32_t> DataAddresses;
};

class KernelLinker {
  public:
    KernelLinker(StringRef Bytes, Kernel &K)
        : Object(cantFail(ELF32LEFile::create(Bytes))), Sections(cantFail(Object.sections())),
          K(K) {}

    void run() {
        for (const ELF32LE::Shdr &Section : Sections)
            place(Section);
        for (const ELF32LE::Shdr &Section : Sections)
            if (Section.sh_type == ELF::SHT_RELA && Places.count(Section.sh_info))
                for (const ELF32LE::Rela &R : cantFail(Object.relas(Section)))
                    relocate(Places[Section.sh_info], R);
        findEntry();
        linkDwarf();
        readTables();
        K.Code = std::move(Code.Bytes);
        K.Code.resize(alignTo(K.Code.size(), WordBytes));
        K.Data = std::move(Data.Bytes);
        K.Data.resize(alignTo(K.Data.size(), WordBytes));
        K.Relocations = std::move(Data.DataAddresses);
        countRegisters();
    }

  private:
    struct Place {
        Segment *In = nullptr;
        uint32_t Offset = 0;
    };

    [[noreturn]] void refuse(const Twine &Why) {
        fail("kernel '" + K.Name + "': " + Why);
    }

    Segment *segmentOf(const ELF32LE::Shdr &Section) {
        if (Section.sh_flags & ELF::SHF_ALLOC)
            return Section.sh_flags & ELF::SHF_EXECINSTR ? &Code : &Data;
        StringRef Name = cantFail(Object.getSectionName(Section));
        return Name == LiteralSection ? &Literals : Name == LineSection ? &Lines : nullptr;
    }

    void place(const ELF32LE::Shdr &Section) {
        if (Section.sh_type == ELF::SHT_SYMTAB) {
            Symbols = cantFail(Object.symbols(&Section));
            Names = cantFail(Object.getStringTableForSymtab(Section));
        }
        Segment *In = segmentOf(Section);
        if (!In)
            return;
        if (In == &Data)
            K.DataAlignment = std::max<uint32_t>(K.DataAlignment, Section.sh_addralign);
        uint32_t Offset = alignTo(In->Bytes.size(), std::max<uint32_t>(Section.sh_addralign, 1));
        Places[&Section - Sections.begin()] = {In, Offset};
        In->Bytes.resize(Offset + Section.sh_size);
        if (Section.sh_type != ELF::SHT_NOBITS)
            copy(cantFail(Object.getSectionContents(Section)), In->Bytes.begin() + Offset);
    }

    Place resolve(const ELF32LE::Sym &Symbol) {
        if (Symbol.isAbsolute() || &Symbol == Symbols.begin())
            return {nullptr, Symbol.st_value};
        auto Found = Places.find(Symbol.st_shndx);
        if (Found == Places.end())
            refuse("'" + cantFail(Symbol.getName(Names)) + "' is not defined");
        return {Found->second.In, Found->second.Offset + Symbol.st_value};
    }

    void relocate(Place Section, const ELF32LE::Rela &R) {
        unsigned Kind = R.getType(false);
        uint32_t At = Section.Offset + R.r_offset;
        Place To = resolve(Symbols[R.getSymbol(false)]);
        if (To.In == &Data) {
            if (Section.In == &Code)
                refuse("code cannot hold the address of data; put it in the bank with .literal");
            Section.In->DataAddresses.push_back(At);
        }
        int64_t Value = int64_t(To.Offset) + R.r_addend - (isRelative(Kind) ? At : 0);
        std::optional<uint32_t> Bits = encodeFixup(Kind, Value);
        if (!Bits)
            refuse("a label is out of range for the instruction at byte " + Twine(At));
        char *Word = &Section.In->Bytes[At];
        write32le(Word, read32le(Word) | *Bits);
    }

    bool isDwarf(const ELF32LE::Shdr &Section) {
        return cantFail(Object.getSectionName(Section)).starts_with(".debug_");
    }

    /// The debugger gets the object itself, with the addresses in its DWARF filled in.
    void linkDwarf() {
        for (const ELF32LE::Shdr &Section : Sections) {
            if (Section.sh_type != ELF::SHT_RELA || !isDwarf(Sections[Section.sh_info]))
                continue;
            if (K.Dwarf.empty())
                K.Dwarf.assign(Object.base(), Object.end());
            for (const ELF32LE::Rela &R : cantFail(Object.relas(Section))) {
                const ELF32LE::Sym &To = Symbols[R.getSymbol(false)];
                uint32_t Start = Places.count(To.st_shndx) ? Places[To.st_shndx].Offset : 0;
                uint64_t At = uint64_t(Sections[Section.sh_info].sh_offset) + R.r_offset;
                if (At + WordBytes <= K.Dwarf.size())
                    write32le(&K.Dwarf[At], Start + To.st_value + R.r_addend);
            }
        }
    }

    void findEntry() {
        const auto *Entry = find_if(Symbols, [&](const ELF32LE::Sym &Symbol) {
            return Symbol.getType() != ELF::STT_FILE && cantFail(Symbol.getName(Names)) == K.Name;
        });
        if (Entry == Symbols.end() || resolve(*Entry).In != &Code)
            refuse("its code has no label '" + K.Name + ":' to start at");
        K.Entry = resolve(*Entry).Offset;
    }

    void readTables() {
        K.Literals.clear();
        for (uint32_t At = WordBytes; At + WordBytes <= Literals.Bytes.size();
             At += 2 * WordBytes) {
            uint32_t Word = read32le(&Literals.Bytes[At - WordBytes]);
            if (Word < K.firstLiteralWord() ||
                any_of(K.Literals, [&](const hd_binary_literal &L) { return L.word == Word; }))
                refuse("c" + Twine(Word) + " is given two values");
            K.Literals.push_back(
                {Word, read32le(&Literals.Bytes[At]), is_contained(Literals.DataAddresses, At)});
        }
        for (auto [Index, Row] : enumerate(K.Lines))
            Row.PC = read32le(&Lines.Bytes[Index * WordBytes]);
        stable_sort(K.Lines, [](const SourceLine &A, const SourceLine &B) { return A.PC < B.PC; });
    }

    void countRegisters() {
        MachineCode MC;
        for (uint32_t PC = 0; PC < K.Code.size(); PC += WordBytes)
            for (const MCOperand &Operand : MC.decode(K.Code, PC).value_or(MCInst()))
                if (Operand.isReg())
                    K.Registers = std::max(K.Registers, Operand.getReg() - Heddle::R0 + 1);
    }

    ELF32LEFile Object;
    ELF32LE::ShdrRange Sections;
    ELF32LE::SymRange Symbols;
    StringRef Names;
    Kernel &K;
    Segment Code, Data, Literals, Lines;
    std::map<unsigned, Place> Places;
};

} // namespace

void heddle::linkKernel(StringRef Object, Kernel &K) {
    KernelLinker(Object, K).run();
}
