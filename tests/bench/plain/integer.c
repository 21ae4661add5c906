#include "tests/bench/kernels/sha256.h"
#include "tests/bench/plain/plain.h"

void plain_empty(void *const *arrays, const uint32_t *numbers) {
    (void)arrays, (void)numbers;
}

/* Loading a cache line before storing it keeps the SDRAM in one row at a time. */
void plain_copy(void *const *arrays, const uint32_t *numbers) {
    const uint32_t *restrict x = arrays[0], *end = x + numbers[0];
    for (uint32_t *restrict y = arrays[1]; x < end; x += 8, y += 8)
        for (int i = 0; i < 8; i++)
            y[i] = x[i];
}

/* In blocks as wide as a cache line, and only so high that their lines share the cache. */
void plain_transpose(void *const *arrays, const uint32_t *numbers) {
    const uint32_t *restrict in = arrays[0], columns = numbers[0], rows = numbers[1];
    uint32_t *restrict out = arrays[1];
    for (uint32_t top = 0; top < rows; top += 4)
        for (uint32_t x = 0; x < columns; x++)
            for (uint32_t y = 0; y < 4; y++)
                out[x * rows + top + y] = in[(top + y) * columns + x];
}

void plain_reduce(void *const *arrays, const uint32_t *numbers) {
    const uint32_t *in = arrays[0];
    uint32_t sum = 0, *total = arrays[1];
    for (uint32_t i = 0; i < numbers[0]; i++)
        sum += in[i];
    *total = sum;
}

void plain_scan(void *const *arrays, const uint32_t *numbers) {
    const uint32_t *restrict in = arrays[0], n = numbers[0];
    uint32_t *restrict out = arrays[1], sum = 0;
    for (uint32_t i = 0; i < n; i++)
        out[i] = sum += in[i];
}

void plain_histogram(void *const *arrays, const uint32_t *numbers) {
    const uint8_t *restrict in = arrays[0], *end = in + 4 * numbers[0];
    for (uint32_t *restrict bins = arrays[1]; in < end; in++)
        bins[*in]++;
}

static inline void order(uint32_t *low, uint32_t *high) {
    uint32_t a = *low, b = *high;
    if (a > b)
        *low = b, *high = a;
}

/* The same network, in the form whose comparisons all go one way. */
void plain_sort(void *const *arrays, const uint32_t *numbers) {
    uint32_t *list = arrays[0], *end = list + numbers[0], length = numbers[1];
    for (; list < end; list += length)
        for (uint32_t size = 2; size <= length; size *= 2) {
            for (uint32_t *part = list; part < list + length; part += size)
                for (uint32_t *low = part, *high = part + size - 1; low < high; low++, high--)
                    order(low, high);
            for (uint32_t stride = size / 4; stride > 0; stride /= 2)
                for (uint32_t *first = list; first < list + stride; first++)
                    for (uint32_t *low = first; low < list + length; low += 2 * stride)
                        order(low, low + stride);
        }
}

void plain_convolve(void *const *arrays, const uint32_t *numbers) {
    const uint8_t *restrict in = arrays[0];
    const int32_t *restrict weights = arrays[1];
    int32_t *restrict out = arrays[2];
    const uint32_t width = numbers[0], height = numbers[1];
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++) {
            const uint8_t *pixels = in + y * (width + 4) + x;
            int32_t sum = 0;
            for (int dy = 0; dy < 5; dy++, pixels += width + 4)
                for (int dx = 0; dx < 5; dx++)
                    sum += weights[dy * 5 + dx] * pixels[dx];
            out[y * width + x] = sum;
        }
}

void plain_sha256(void *const *arrays, const uint32_t *numbers) {
    uint32_t *out = arrays[2];
    for (uint32_t nonce = 0; nonce < numbers[0]; nonce++)
        out[nonce] = sha256_first_word(arrays[0], arrays[1], nonce);
}

/* Four columns of b at a time are packed so as to stay in the cache, and 4 x 4 sums in registers.
 */
void plain_igemm(void *const *arrays, const uint32_t *numbers) {
    const uint32_t *restrict a = arrays[0], *restrict b = arrays[1], n = numbers[0],
                             rows = numbers[1];
    uint32_t *restrict c = arrays[2], panel[n][4];
    for (uint32_t column = 0; column < n; column += 4) {
        for (uint32_t k = 0; k < n; k++)
            for (int j = 0; j < 4; j++)
                panel[k][j] = b[k * n + column + j];
        for (uint32_t row = 0; row < rows; row += 4) {
            uint32_t sums[4][4] = {{0}};
#pragma GCC unroll 1
            for (uint32_t k = 0; k < n; k++)
                for (int i = 0; i < 4; i++)
                    for (int j = 0; j < 4; j++)
                        sums[i][j] += a[(row + i) * n + k] * panel[k][j];
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    c[(row + i) * n + column + j] = sums[i][j];
        }
    }
}

void plain_gemm8(void *const *arrays, const uint32_t *numbers) {
    const int8_t *restrict a = arrays[0], *restrict b = arrays[1];
    const uint32_t n = numbers[0], rows = numbers[1];
    int32_t *restrict c = arrays[2];
    for (uint32_t at = 0; at < rows * n; at++)
        for (uint32_t k = 0; k < 4 * n; k++)
            c[at] += a[at / n * 4 * n + k] * b[(k / 4 * n + at % n) * 4 + k % 4];
}
