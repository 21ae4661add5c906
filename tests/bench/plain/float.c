/* Without an FPU nearly all the time goes into the arithmetic, so the loops are plain. */
#include "tests/bench/plain/plain.h"

void plain_gemm(void *const *arrays, const uint32_t *numbers) {
    const float *a = arrays[0], *b = arrays[1];
    float *c = arrays[2];
    const uint32_t n = numbers[0], rows = numbers[1];
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t k = 0; k < n; k++)
            for (uint32_t column = 0; column < n; column++)
                c[row * n + column] = MAD(a[row * n + k], b[k * n + column], c[row * n + column]);
}

void plain_saxpy(void *const *arrays, const uint32_t *numbers) {
    const float *x = arrays[0];
    float *y = arrays[1];
    for (uint32_t i = 0; i < numbers[0]; i++)
        y[i] = MAD(2.7f, x[i], y[i]);
}

void plain_mandelbrot(void *const *arrays, const uint32_t *numbers) {
    uint32_t *steps = arrays[0], width = numbers[0], height = numbers[1], limit = numbers[2];
    for (uint32_t row = 0; row < height; row++)
        for (uint32_t column = 0; column < width; column++) {
            float real = MAD((float)column, 3.0f / width, -2), x = 0, y = 0;
            float imaginary = MAD((float)row, 2.0f / height, -1);
            uint32_t step = 0;
            for (; step < limit; step++) {
                float yy = y * y;
                if (MAD(x, x, yy) > 4)
                    break;
                y = MAD(x + x, y, imaginary);
                x = MAD(x, x, real - yy);
            }
            *steps++ = step;
        }
}

/* A guess from the exponent, and two steps of Newton's method. */
static float inverse_root(float x) {
    union {
        float value;
        uint32_t bits;
    } guess = {x};
    guess.bits = 0x5f375a86 - guess.bits / 2;
    float y = guess.value, half = 0.5f * x;
    y *= 1.5f - half * y * y;
    return y * (1.5f - half * y * y);
}

void plain_nbody(void *const *arrays, const uint32_t *numbers) {
    float(*bodies)[4] = arrays[0], (*points)[4] = arrays[1], (*pulls)[4] = arrays[2];
    for (uint32_t point = 0; point < numbers[1]; point++)
        for (uint32_t body = 0; body < numbers[0]; body++) {
            float d[3], square = 0.01f;
            for (int axis = 0; axis < 3; axis++) {
                d[axis] = bodies[body][axis] - points[point][axis];
                square += d[axis] * d[axis];
            }
            float inverse = inverse_root(square);
            for (int axis = 0; axis < 3; axis++)
                pulls[point][axis] += d[axis] * (bodies[body][3] * inverse * inverse * inverse);
        }
}

void plain_spmv(void *const *arrays, const uint32_t *numbers) {
    const float *values = arrays[0], *x = arrays[2];
    const uint32_t *columns = arrays[1], rows = numbers[0], width = numbers[1];
    float *y = arrays[3];
    for (uint32_t i = 0; i < width; i++)
        for (uint32_t row = 0; row < rows; row++)
            y[row] = MAD(values[i * rows + row], x[columns[i * rows + row]], y[row]);
}
