/* What the compiler cannot build gets an error with its line, its cause and its cure. */
#include "hw/abi/binary.h"
#include "tests/deep/robust/repeat.h"
#include "tests/unit/compiler/tool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* The body is line 2. */
#define BODY(text) KERNEL_HEAD "\n" text "\n}"

struct refusal {
    const char *pattern;
    unsigned count;
    const char *place, *cause;
};

static void check_refusals(const struct refusal *cases, size_t count) {
    for (const struct refusal *c = cases; c < cases + count; c++) {
        char *source = repeated(c->pattern, c->count);
        struct outcome outcome = HEDDLE_CC(source, "-w");
        CHECK_EQ(outcome.status, HD_CC_FAILURE);
        CHECK_CONTAINS(outcome.log, c->place);
        CHECK_CONTAINS(outcome.log, c->cause);
        CHECK_THAT(occurrences(outcome.log, "\n") == 1 && strstr(outcome.log, "; "),
                   "not one line with a cure: %s", outcome.log);
        free(source);
    }
}

static void what_the_machine_lacks_is_named(void) {
    static const struct refusal cases[] = {
        {BODY("_Float16 h = x; *o = h * h;"), 0, ":2:", "16-bit floats"},
        {BODY("global __bf16 *b = (global __bf16 *)o; b[0] = b[1] / b[2];"), 0,
         ":2:", "16-bit floats"},
        {BODY("_Complex float z = x; *o = z * z;"), 0, ":2:", "complex floats"},
        {BODY("*o = ((unsigned _BitInt(99))x << 60) / o[1];"), 0, ":2:", "wider than 64 bits"},
        {BODY("__atomic_fetch_add((global long *)o, 1, 0);"), 0, ":2:", "object of 32 bits"},
        {BODY("__sync_fetch_and_add((global char *)o, 1);"), 0, ":2:", "object of 32 bits"},
        {BODY("__atomic_fetch_add((global float *)o, 1, 0);"), 0, ":2:", "no atomic fadd"},
        {BODY("__sync_fetch_and_nand(o, x);"), 0, ":2:", "no atomic nand"},
        {BODY("*o = __builtin_preserve_access_index(o[1]);"), 0, ":2:", "preserve.array.access"},
        {BODY("__asm__ goto(\"\" :::: end); end:;"), 0, ":2:", "inline assembly"},
        {BODY("here: *o = (uint)&&here;"), 0, ":2:", "no computed goto"},
        {BODY("*o = (uint)__builtin_return_address(0);"), 0, ":2:", "returnaddress"},
        {BODY("*o = __builtin_readcyclecounter();"), 0, ":2:", "readcyclecounter"},
    };
    check_refusals(cases, COUNT_OF(cases));
}

static void input_past_a_limit_is_refused(void) {
    static const struct refusal cases[] = {
        {BODY("*o = `(`x`)`;"), 1001, ":2:", "limit of 1000 nested brackets"},
        {BODY("`if (1) ; else `;"), 12001, ":2:", "limit of 12000 nested statements"},
        {BODY("*o = x` + 1`;"), 50001, ":2:", "limit of 50000 operators"},
        {BODY("*o = x` && x`;"), 2001, ":2:", "limit of 2000 && and ||"},
        {"#define D(a) a a\n`D(`1,`)`", 40, ":2:", "limit of 10000000 tokens"},
        {"#define M0\n`#define M@' M@ M@\n`M$", 40, ":42:", "limit of 2000000 macro expansions"},
        {BODY("_Pragma(\"unroll $\") for (uint i = 0; i < x; i++) o[i]++;"), 65537,
         ":2:", "limit of 65536"},
        {BODY("typedef int T __attribute__((ext_vector_type($))); *(global T *)o += 1;"), 65,
         ":2:", "limit of 64 elements"},
        {"int f(`int a@, `int b) { return b; }\n" KERNEL_HEAD "*o = f(`x, `x); }", 512,
         ":2:", "limit of 512 arguments"},
        {"constant int t[$] = {1};\n" KERNEL_HEAD "*o = t[x]; }", 1 << 25,
         ":2:", "limit of 67108864 bytes of constant"},
        {BODY("int t[$]; t[x] = 1; *o = t[o[1]];"), 3 << 27,
         ":2:", "limit of 1073741824 bytes of private"},
        {BODY("local int t[$]; t[x] = 1; *o = t[o[1]];"), 3 << 27,
         ":1:", "local memory, past the limit"},
    };
    check_refusals(cases, COUNT_OF(cases));
}

static void a_header_that_includes_itself_is_refused(void) {
    const char *text = "#include \"self.h\"\n#include \"self.h\"\n";
    struct outcome outcome = HEDDLE_CC(text, "--header", "self.h", file_of(text, strlen(text)));
    CHECK_EQ(outcome.status, HD_CC_FAILURE);
    CHECK_CONTAINS(outcome.log, "limit of 190 nested #include files; give each header");
}

static void the_last_resort_says_where_the_compiler_was(void) {
    static const struct refusal cases[] = {
        {"\n#pragma clang __debug crash\n", 0, ":2:", "stopped with signal"},
        {"\n#pragma clang __debug llvm_fatal_error\n", 0, ":2:", "LLVM gave up"},
        {BODY("*o = `sizeof `x;"), 500000, ":2:", "limit of the compiler's stack"},
    };
    check_refusals(cases, COUNT_OF(cases));
}

/* Despite its name, the pragma loops for ever. The limit cannot be raised again, so this is last.
 */
static void the_limit_of_processor_time_is_reported(void) {
    struct rusage own;
    getrusage(RUSAGE_SELF, &own);
    rlim_t seconds = (rlim_t)own.ru_utime.tv_sec + (rlim_t)own.ru_stime.tv_sec + 2;
    REQUIRE(!setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds}), "cannot limit the time");
    static const struct refusal endless = {"\n#pragma clang __debug overflow_stack\n", 0,
                                           ":2:", "of processor time that ulimit -t sets"};
    check_refusals(&endless, 1);
}

int main(void) {
    RUN(what_the_machine_lacks_is_named);
    RUN(input_past_a_limit_is_refused);
    RUN(a_header_that_includes_itself_is_refused);
    RUN(the_last_resort_says_where_the_compiler_was);
    RUN(the_limit_of_processor_time_is_reported);
    return check_finish();
}
