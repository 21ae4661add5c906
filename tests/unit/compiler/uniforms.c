/* What the driver works out for a launch, and divisions by divisors that are known beforehand. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/gpu.h"
#include "tests/support/rng.h"
#include "tests/system/kernels/edge_floats.h"

static struct gpu gpu;
static struct rng rng = {1};

/* Powers of two, their neighbours and the negations of these, or any number of any length. */
static uint64_t some_integer(void) {
    uint64_t size = rng_percent(&rng, 60) ? (1ULL << rng_below(&rng, 64)) + rng_below(&rng, 3) - 1
                                          : rng_u64(&rng) >> rng_below(&rng, 64);
    return rng_percent(&rng, 30) ? -size : size;
}

static uint64_t some_float(void) {
    return rng_percent(&rng, 40)   ? edge_floats[rng_below(&rng, COUNT_OF(edge_floats))]
           : rng_percent(&rng, 50) ? rng_u32(&rng)
                                   : (rng_u32(&rng) & 0x83ffffff) | 0x3e000000;
}

/* Each expression is stored twice: of the arguments, and of copies that only the device sees. */
static const char *const twice =
    "#define PUT(e) { __auto_type v = (e); ulong w = 0; __builtin_memcpy(&w, &v, sizeof v);"
    "                 *out++ = w; }\n"
    "void put(global ulong *out, T a, T b, T c) { %s }\n"
    "kernel void by_driver(global ulong *out, T a, T b, T c) { put(out, a, b, c); }\n"
    "kernel void by_device(global ulong *out, T a, T b, T c) {"
    "    volatile T x = a, y = b, z = c; put(out, x, y, z); }\n";

static const char *const integer_work =
    "PUT(a + b * c) PUT(a - (b ^ c)) PUT(a / b) PUT(a % b) PUT(a << b) PUT(a >> b) PUT(a & b | ~c)"
    "PUT(min(a, b)) PUT(max(a, c)) PUT(abs(a)) PUT(clz(a)) PUT(a < b) PUT(a >= c ? b : (T)7)"
    "PUT(a != b) PUT((float)(T)(a + c)) PUT((long)a * b) PUT(sub_sat(a, b)) PUT((char)(a * 3) + 1)";

static const char *const float_work =
    "PUT(a + b) PUT(a - b) PUT(a * b) PUT(a * b + c) PUT(a / b) PUT(sqrt(a)) PUT(-fabs(c))"
    "PUT(copysign(a, b)) PUT(a < b) PUT(a != c) PUT(!(a <= b)) PUT((int)a) PUT((uint)b)"
    "PUT(fmin(a, b)) PUT(floor(a)) PUT(native_divide(a, b)) PUT(exp(a)) PUT(sin(b)) PUT(log(c))";

static void driver_agrees_with_device(const char *type, size_t size, const char *work,
                                      uint64_t (*operand)(void)) {
    enum { LAUNCHES = 400, RESULTS = 24 };
    if (!check_case("uniforms of %s have the device's bits", type))
        return;
    char *source = check_format(twice, work), *options = check_format("-w -DT=%s", type);
    cl_program program = gpu_build(&gpu, source, options);
    cl_kernel kernels[] = {gpu_kernel(program, "by_driver"), gpu_kernel(program, "by_device")};
    uint64_t results[2][RESULTS], instructions[2] = {0};
    cl_mem out = gpu_buffer(&gpu, NULL, sizeof results[0]);
    for (int launch = 0; launch < LAUNCHES; launch++) {
        uint64_t operands[] = {operand(), operand(), operand()};
        for (size_t k = 0; k < COUNT_OF(kernels); k++) {
            gpu_set_buffer(kernels[k], 0, out);
            for (cl_uint i = 0; i < COUNT_OF(operands); i++)
                REQUIRE_CL(clSetKernelArg(kernels[k], 1 + i, size, &operands[i]));
            instructions[k] += gpu_run(&gpu, kernels[k], (struct range){.global = {1}});
            gpu_read(&gpu, out, results[k], sizeof results[k]);
        }
        CHECK_ARRAY(results[0], results[1], RESULTS);
    }
    CHECK(instructions[0] < instructions[1]);
    clReleaseMemObject(out);
    clReleaseKernel(kernels[0]);
    clReleaseKernel(kernels[1]);
    clReleaseProgram(program);
    free(source);
    free(options);
}

struct integer_type {
    const char *name;
    unsigned bits;
    bool is_signed;
};

static uint64_t as_type(struct integer_type type, uint64_t value) {
    value <<= 64 - type.bits;
    return type.is_signed ? (uint64_t)((int64_t)value >> (64 - type.bits))
                          : value >> (64 - type.bits);
}

static uint64_t quotient(struct integer_type type, uint64_t x, uint64_t n) {
    if (n == 0)
        return 0;
    if (!type.is_signed)
        return x / n;
    return n == UINT64_MAX ? as_type(type, -x) : (uint64_t)((int64_t)x / (int64_t)n);
}

enum { DIVIDENDS = 64 };

/* The dividends are mostly next to multiples of the divisor, where an estimate would show. */
static void check_divisor(cl_kernel kernel, struct integer_type type, uint64_t divisor) {
    uint64_t n = as_type(type, divisor), data[3][DIVIDENDS];
    for (size_t i = 0; i < DIVIDENDS; i++) {
        uint64_t x = as_type(type, i % 2 ? rng_u64(&rng) : some_integer());
        data[0][i] = i % 4 ? as_type(type, quotient(type, x, n) * n + i % 3 - 1) : x;
        data[1][i] = data[2][i] = n;
    }
    cl_mem buffer = gpu_buffer(&gpu, data, sizeof data);
    gpu_set_buffer(kernel, 0, buffer);
    REQUIRE_CL(clSetKernelArg(kernel, 1, sizeof n, &n));
    gpu_run(&gpu, kernel, (struct range){.global = {DIVIDENDS}});
    gpu_read(&gpu, buffer, data, sizeof data);
    for (size_t i = 0; i < DIVIDENDS; i++) {
        CHECK_EQ(data[1][i], quotient(type, data[0][i], n));
        CHECK_EQ(data[2][i], as_type(type, data[0][i] - quotient(type, data[0][i], n) * n));
    }
    clReleaseMemObject(buffer);
}

static void divisors_known_beforehand(struct integer_type type) {
    enum { DIVISORS = 300 };
    static const int64_t constants[] = {
        3, -7, 1000000007, 0x3fffffff, 0x40000001, 0x7fffffff, 0x80000001, 1000000000039, -2};
    if (!check_case("division of %s by what is known beforehand", type.name))
        return;
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    /* The dividend is read twice, or else the remainder would come from the quotient. */
    fprintf(
        out,
        "typedef %s T;\n"
        "#define DIVIDE(n) p[%d + i] = (T)((T)p[i] / (T)(n)), p[%d + i] = (T)((T)p[i] %% (T)(n))\n"
        "#define KERNEL(name, work) kernel void name(volatile global long *p, long n) {"
        "    int i = get_global_id(0); work; }\n"
        "KERNEL(uniform, DIVIDE(n))\n"
        "KERNEL(invariant, T own = p[%d + i]; volatile int turns = 2; while (turns--) "
        "DIVIDE(own))\n",
        type.name, DIVIDENDS, 2 * DIVIDENDS, DIVIDENDS);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        fprintf(out, "KERNEL(constant%zu, DIVIDE(%lldL))\n", i, (long long)constants[i]);
    fclose(out);

    cl_program program = gpu_build(&gpu, source, "-w");
    for (int is_uniform = 0; is_uniform < 2; is_uniform++) {
        cl_kernel kernel = gpu_kernel(program, is_uniform ? "uniform" : "invariant");
        for (int i = 0; i < DIVISORS; i++)
            check_divisor(kernel, type, i < 5 ? (uint64_t)i - 2 : some_integer());
        check_divisor(kernel, type, 1ULL << (type.bits - 1));
        clReleaseKernel(kernel);
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        char *name = check_format("constant%zu", i);
        cl_kernel kernel = gpu_kernel(program, name);
        for (int round = 0; round < 8; round++)
            check_divisor(kernel, type, constants[i]);
        clReleaseKernel(kernel);
        free(name);
    }
    clReleaseProgram(program);
    free(source);
}

int main(void) {
    setenv("HEDDLE_ESTIMATE", "0", 1); /* So that a cycle is an instruction */
    static const struct integer_type types[] = {{"short", 16, true},
                                                {"int", 32, true},
                                                {"uint", 32, false},
                                                {"long", 64, true},
                                                {"ulong", 64, false}};
    gpu = gpu_open(NULL);
    driver_agrees_with_device("float", sizeof(float), float_work, some_float);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        driver_agrees_with_device(types[i].name, types[i].bits / 8, integer_work, some_integer);
        divisors_known_beforehand(types[i]);
    }
    gpu_close(&gpu);
    return check_finish();
}
