// What the compiler refuses, so that no build takes long or fills the host's memory.
// docs/reference/compiler.md lists these for users.
#ifndef HEDDLE_LIMITS_H
#define HEDDLE_LIMITS_H

#include <cstdint>

namespace heddle::limits {

// One source, with all that it includes.
constexpr uint64_t SourceBytes = 64 << 20;
constexpr unsigned Tokens = 10'000'000;
constexpr unsigned Operators = 2'000'000;
constexpr unsigned MacroExpansions = 2'000'000;
constexpr unsigned Includes = 100'000;

// Nesting. Clang recurses for each level, and for some kinds looks at all the levels above it.
constexpr unsigned IncludeDepth = 190;
constexpr unsigned BracketDepth = 1'000;
constexpr unsigned StatementDepth = 12'000;
constexpr unsigned ExpressionOperators = 50'000;
constexpr unsigned LogicalOperators = 2'000;

// One kernel.
constexpr unsigned UnrollCount = 65'536;
constexpr unsigned CallArguments = 512;
constexpr unsigned VectorElements = 64;
/// A jump reaches 2 MiB, so no configuration has room for more than 524,288 instructions.
constexpr unsigned Operations = 500'000;
constexpr uint64_t ConstantBytes = 64 << 20;
/// The size of the windows of the address space, for each of private and local memory.
constexpr uint64_t VariableBytes = 1 << 30;

// The last resort of driver/Guard.cpp.
constexpr uint64_t MemoryBytes = 2000 << 20;
/// Of processor time, for one source or one kernel.
constexpr unsigned StepSeconds = 60;

} // namespace heddle::limits

#endif
