/* One Jacobi sweep over the inside of a cube. */
#define AT(x, y, z) (((z) * n + (y)) * n + (x))

__kernel void poisson(__global const float *u, __global const float *source, __global float *next,
                      int n) {
    int x = get_global_id(0) + 1, y = get_global_id(1) + 1, z = get_global_id(2) + 1;
    float around = u[AT(x - 1, y, z)] + u[AT(x + 1, y, z)] + u[AT(x, y - 1, z)] +
                   u[AT(x, y + 1, z)] + u[AT(x, y, z - 1)] + u[AT(x, y, z + 1)];
    next[AT(x, y, z)] = (around - source[AT(x, y, z)]) / 6.0f;
}
