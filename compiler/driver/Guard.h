// The last resort for input that no check foresaw: a crash, or the end of the stack, the memory or
// the time, becomes an error that says where the compiler was.
#ifndef HEDDLE_DRIVER_GUARD_H
#define HEDDLE_DRIVER_GUARD_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

namespace heddle {

/// Runs the build on a stack that is deep enough for the limits of Limits.h.
void runGuarded(llvm::function_ref<void()> Build);

/// Says what the compiler does from now on, and gives that step its own time limit.
void beginStep(const llvm::Twine &Place, const llvm::Twine &Activity);

/// A more exact place for the current step. A signal handler may call it, so it prints into the
/// stream that it is given and keeps nothing. Null removes it.
void setPlaceFinder(llvm::function_ref<void(llvm::raw_ostream &)> PrintPlace);

} // namespace heddle

#endif
