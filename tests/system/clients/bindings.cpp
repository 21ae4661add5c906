// A histogram in local memory, through Khronos's C++ bindings. Usage: bindings COUNT
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include <cstdio>
#include <random>
#include <string>
#include <vector>

constexpr size_t BINS = 16, GROUPS = 4;

constexpr const char *SOURCE = R"(
kernel void count(global const uchar *values, uint size, local uint *own, global uint *bins) {
    own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < size; i += get_global_size(0))
        atomic_inc(&own[values[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], own[get_local_id(0)]);
})";

int main(int argc, char **argv) try {
    std::vector<cl_uchar> values(std::stoul(argc == 2 ? argv[1] : ""));
    std::vector<cl_uint> expected(BINS), got(BINS);
    std::mt19937 random;
    for (cl_uchar &value : values) {
        value = random() % BINS;
        expected[value]++;
    }

    cl::Program program(SOURCE);
    program.build();
    cl::KernelFunctor<cl::Buffer, cl_uint, cl::LocalSpaceArg, cl::Buffer> count(program, "count");
    cl::Buffer input(values.begin(), values.end(), true), bins(got.begin(), got.end(), false);
    cl::EnqueueArgs range(cl::NDRange(GROUPS * BINS), cl::NDRange{BINS});
    count(range, input, values.size(), cl::Local(BINS * sizeof(cl_uint)), bins).wait();
    cl::copy(bins, got.begin(), got.end());

    std::puts(got == expected ? "ok histogram" : "FAIL histogram: it differs from the host's");
    return got != expected;
} catch (const std::exception &error) {
    std::printf("FAIL histogram: %s\n", error.what());
    return 1;
}
