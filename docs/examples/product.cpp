// A matrix product, tiled in local memory, through Khronos's C++ bindings.
//
//     c++ product.cpp -lOpenCL -o product && heddle run -- ./product
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include <iostream>
#include <string>
#include <vector>

constexpr int N = 32;

constexpr const char *SOURCE = R"(
kernel void product(global const float *a, global const float *b, global float *c) {
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), n = get_global_size(0);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
})";

int main() try {
    std::vector<float> a(N * N), b(N * N), c(N * N), expected(N * N);
    for (int i = 0; i < N * N; i++)
        a[i] = i % 7, b[i] = i % 5 - 2;
    for (int i = 0; i < N * N; i++)
        for (int k = 0; k < N; k++)
            expected[i] += a[i / N * N + k] * b[k * N + i % N];

    const int tile =
        cl::Device::getDefault().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() >= 256 ? 16 : 4;
    cl::Program program(SOURCE);
    program.build(("-DTILE=" + std::to_string(tile)).c_str());
    cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer> product(program, "product");

    cl::CommandQueue queue(cl::QueueProperties::Profiling);
    cl::Buffer result(CL_MEM_WRITE_ONLY, sizeof(float) * N * N);
    cl::Event done = product(cl::EnqueueArgs(queue, {N, N}, cl::NDRange(tile, tile)),
                             {a.begin(), a.end(), true}, {b.begin(), b.end(), true}, result);
    cl::copy(queue, result, c.begin(), c.end());

    const cl_ulong nanoseconds = done.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                 done.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    std::cout << (c == expected ? "right" : "wrong") << " in " << nanoseconds / 1000 << " us\n";
    return c != expected;
} catch (const std::exception &error) {
    std::cerr << "product: " << error.what() << " failed\n";
    return 1;
}
