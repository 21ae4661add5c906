#include "compiler/driver/Guard.h"
#include "compiler/Limits.h"
#include "compiler/Program.h"
#include "clang/Basic/Stack.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>
#include <csignal>
#include <ctime>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

using namespace llvm;
using namespace heddle;

namespace {

constexpr size_t MiB = 1 << 20;
/// Clang recurses with up to 8 KiB for each level of nesting. Untouched pages cost nothing.
constexpr size_t StackBytes = 256 * MiB;
/// The inaccessible end of the stack, which is larger than any one frame.
constexpr size_t StackGuardBytes = MiB;

// Signal handlers take no arguments of ours, so this is global.
struct {
    std::string Place = "heddle-cc", Activity = "starting";
    function_ref<void(raw_ostream &)> PrintPlace;
    function_ref<void()> Build;
    char *Stack = nullptr;
    rlim_t MemoryBytes = 0;
    /// What `ulimit -t` allows, if it ends before the step's own time does.
    rlim_t ProcessSeconds = 0;
} Current;

/// Builds its message on the stack, since the heap may be full or damaged.
[[noreturn]] void giveUp(const Twine &Cause, const Twine &Cure) {
    SmallString<4096> Text;
    raw_svector_ostream Out(Text);
    // If the finder crashes in its turn, the next attempt does without it.
    if (auto PrintPlace = std::exchange(Current.PrintPlace, nullptr))
        PrintPlace(Out);
    if (Text.empty())
        Out << Current.Place;
    Out << ": error: " << Cause << " while " << Current.Activity << "; " << Cure << '\n';
    (void)!write(STDERR_FILENO, Text.data(), Text.size());
    std::_Exit(HD_CC_FAILURE);
}

[[noreturn]] void giveUpAsDefect(const Twine &Cause) {
    giveUp(Cause, "write that code another way or try -cl-opt-disable, and please report this "
                  "with the source, since it is a defect of Heddle");
}

void onCrash(int Signal, siginfo_t *Info, void *) {
    const char *At = static_cast<const char *>(Info->si_addr);
    if (Signal == SIGSEGV && At >= Current.Stack && At < Current.Stack + StackGuardBytes)
        giveUp("the nesting is past the limit of the compiler's stack (" + Twine(StackBytes / MiB) +
                   " MiB)",
               "split the longest chain of expressions, statements, types or calls");
    giveUpAsDefect("the compiler stopped with signal " + Twine(Signal));
}

void onTimeUp(int) {
    const char *Cure = "use loops and functions in place of repeated code, or split the kernel";
    if (Current.ProcessSeconds)
        giveUp("the build reached the limit of " + Twine(Current.ProcessSeconds) +
                   " s of processor time that ulimit -t sets",
               Twine("raise it, ") + Cure);
    giveUp("the build reached the limit of " + Twine(limits::StepSeconds) + " s of processor time",
           Cure);
}

void onNoMemory(void *, const char *, bool) {
    giveUp("there is no memory left for this build, whose limit is " +
               Twine(Current.MemoryBytes / MiB) + " MiB,",
           "look for a very large array, macro or included file");
}

rlim_t limitOf(int Resource) {
    rlimit Limit{};
    return getrlimit(Resource, &Limit) == 0 ? Limit.rlim_cur : RLIM_INFINITY;
}

/// By the count that `ulimit -t` goes by, which on a busy machine runs ahead of clock().
double secondsSpent() {
    constexpr clockid_t ProfilingClock = -8; // Linux's CPUCLOCK_PROF of the calling process
    timespec Now{};
    clock_gettime(ProfilingClock, &Now);
    return double(Now.tv_sec) + 1e-9 * double(Now.tv_nsec);
}

void limitMemory() {
    rlimit Limit{};
    getrlimit(RLIMIT_AS, &Limit);
    Limit.rlim_cur = std::min<rlim_t>(Limit.rlim_cur, limits::MemoryBytes);
    setrlimit(RLIMIT_AS, &Limit);
    Current.MemoryBytes = std::min(Limit.rlim_cur, limitOf(RLIMIT_DATA));
    install_bad_alloc_error_handler(onNoMemory);
    install_out_of_memory_new_handler();
}

void handleSignals() {
    static char HandlerStack[64 << 10];
    stack_t Spare{HandlerStack, 0, sizeof HandlerStack};
    sigaltstack(&Spare, nullptr);
    struct sigaction Action{};
    Action.sa_flags = SA_ONSTACK | SA_SIGINFO | SA_NODEFER;
    Action.sa_sigaction = onCrash;
    for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT})
        sigaction(Signal, &Action, nullptr);
    Action.sa_flags = SA_ONSTACK;
    Action.sa_handler = onTimeUp;
    sigaction(SIGPROF, &Action, nullptr);
}

} // namespace

void heddle::runGuarded(function_ref<void()> Build) {
    limitMemory();
    handleSignals();
    install_fatal_error_handler([](void *, const char *Reason, bool) {
        giveUpAsDefect("LLVM gave up (" + StringRef(Reason).split('\n').first + ")");
    });
    // Clang warns when it is nearly 8 MiB from this point. The new stack is much further away.
    clang::noteBottomOfStack();

    // MAP_GROWSDOWN makes it count as a stack, and not against `ulimit -d`.
    void *Stack = mmap(nullptr, StackBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_GROWSDOWN, -1, 0);
    if (Stack == MAP_FAILED || mprotect(Stack, StackGuardBytes, PROT_NONE) != 0)
        giveUp("the limit of " + Twine(Current.MemoryBytes / MiB) + " MiB of memory was reached",
               "raise it with ulimit -v");
    Current.Stack = static_cast<char *>(Stack);
    Current.Build = Build;
    // A thread would do too, but would make every allocation take a lock.
    ucontext_t Caller, Callee;
    getcontext(&Callee);
    Callee.uc_stack = {Stack, 0, StackBytes};
    Callee.uc_link = &Caller;
    makecontext(&Callee, [] { Current.Build(); }, 0);
    swapcontext(&Caller, &Callee);
}

void heddle::beginStep(const Twine &Place, const Twine &Activity) {
    itimerval Timer{};
    setitimer(ITIMER_PROF, &Timer, nullptr);
    Current.Place = Place.str();
    Current.Activity = Activity.str();

    // At the limit of `ulimit -t` the system ends the process without a word, so stop just before.
    constexpr double Margin = 0.25;
    rlim_t Allowed = limitOf(RLIMIT_CPU);
    double Left =
        std::clamp<double>(double(Allowed) - Margin - secondsSpent(), 1e-3, limits::StepSeconds);
    Current.ProcessSeconds = Left < limits::StepSeconds ? Allowed : 0;
    Timer.it_value = {time_t(Left), suseconds_t(1e6 * std::fmod(Left, 1))};
    setitimer(ITIMER_PROF, &Timer, nullptr);
}

void heddle::setPlaceFinder(function_ref<void(raw_ostream &)> PrintPlace) {
    Current.PrintPlace = PrintPlace;
}
