/* A picture filter: finds the edges in a grey picture with Sobel's operator.
 *
 *     cc edges.c -lOpenCL -o edges && heddle run -- ./edges in.pgm out.pgm
 *
 * The pictures are binary PGM files of 8 bits. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source =
    "#define AT(dx, dy) in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)]\n"
    "kernel void edges(global const uchar *in, global uchar *out) {\n"
    "    int x = get_global_id(0), width = get_global_size(0);\n"
    "    int y = get_global_id(1), height = get_global_size(1);\n"
    "    int across = 0, down = 0;\n"
    "    for (int n = -1; n <= 1; n++) {\n"
    "        across += (AT(1, n) - AT(-1, n)) * (n ? 1 : 2);\n"
    "        down += (AT(n, 1) - AT(n, -1)) * (n ? 1 : 2);\n"
    "    }\n"
    "    out[y * width + x] = min(abs(across) + abs(down), 255u);\n"
    "}\n";

static void require(int holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "edges: cannot %s\n", what);
    exit(EXIT_FAILURE);
}

static void filter(unsigned char *pixels, const size_t size[2]) {
    cl_platform_id platform;
    cl_device_id device;
    require(!clGetPlatformIDs(1, &platform, NULL) &&
                !clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL),
            "find an OpenCL device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build the kernel");
    cl_kernel kernel = clCreateKernel(program, "edges", NULL);

    size_t bytes = size[0] * size[1];
    cl_mem in =
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, pixels, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
    require(in && out, "fit the picture on the device");
    cl_event done;
    require(!clSetKernelArg(kernel, 0, sizeof in, &in) &&
                !clSetKernelArg(kernel, 1, sizeof out, &out) &&
                !clEnqueueNDRangeKernel(queue, kernel, 2, NULL, size, NULL, 0, NULL, &done) &&
                !clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, pixels, 1, &done, NULL),
            "run the kernel");

    clReleaseEvent(done);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

/* A number of the header, where `#` starts a comment. One blank follows it. */
static size_t header_number(FILE *file) {
    char hash[2];
    size_t number = 0;
    while (fscanf(file, " %1[#]%*[^\n]", hash) == 1)
        continue;
    require(fscanf(file, "%5zu%*c", &number) == 1, "read the input's header");
    return number;
}

int main(int argc, char **argv) {
    require(argc == 3, "start without two names: edges IN.pgm OUT.pgm");
    FILE *file = fopen(argv[1], "rb");
    require(file != NULL, "open the input");
    char format;
    require(fscanf(file, "P%c", &format) == 1 && format == '5', "read the input as a binary PGM");
    size_t size[2];
    size[0] = header_number(file);
    size[1] = header_number(file);
    require(header_number(file) == 255, "read a PGM whose white is not 255");
    unsigned char *pixels = calloc(size[0], size[1]);
    require(pixels && fread(pixels, size[0], size[1], file) == size[1], "read all the pixels");
    fclose(file);

    filter(pixels, size);

    file = fopen(argv[2], "wb");
    require(file && fprintf(file, "P5\n%zu %zu\n255\n", size[0], size[1]) > 0 &&
                fwrite(pixels, size[0], size[1], file) == size[1] && !fclose(file),
            "write the output");
    free(pixels);
    return EXIT_SUCCESS;
}
