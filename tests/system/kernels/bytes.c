/* Dot products and shifts with an xor give the same bits with and without their units. */
#include "tests/system/kernels/fixture.h"

#include <string.h>

enum { ROWS = 96, ROW = 16 };

static int32_t byte_at(const uint32_t *words, int n, bool is_signed) {
    uint8_t byte = words[n / 4] >> n % 4 * 8;
    return is_signed ? (int8_t)byte : byte;
}

static int32_t products(const uint32_t *a, bool a_signed, const uint32_t *b, bool b_signed,
                        int count) {
    int32_t sum = 0;
    for (int n = 0; n < count; n++)
        sum += byte_at(a, n, a_signed) * byte_at(b, n, b_signed);
    return sum;
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void built_in(uint32_t *data, struct range range, uint32_t n) {
    for (uint32_t *row = data; row < data + range.global[0] * n; row += n) {
        int64_t c = row[2] | 0xfffe0000, both_signed = products(row, true, row + 1, true, 4);
        row[4] = products(row, false, row + 1, false, 4);
        row[5] = products(row, false, row + 1, true, 4);
        row[6] = products(row, true, row + 1, false, 4);
        row[7] = both_signed + row[2];
        row[8] = c + row[4] < UINT32_MAX ? c + row[4] : UINT32_MAX;
        row[9] = c / 2 + both_signed < INT32_MAX ? c / 2 + both_signed : INT32_MAX;
    }
}

static void written_out(uint32_t *data, struct range range, uint32_t n) {
    static const uint32_t ones[] = {0x01010101, 0x01010101};
    for (uint32_t *row = data; row < data + range.global[0] * n; row += n) {
        uint32_t a = row[0], b = row[1];
        int32_t x[4], y[4], z[4];
        for (int i = 0; i < 4; i++)
            x[i] = byte_at(&a, i, false), y[i] = byte_at(&b, i, false), z[i] = byte_at(&b, i, true);
        row[4] = products(row, true, row + 2, true, 8);
        row[5] = products(row + 1, false, row, true, 8);
        row[6] = products(row, false, ones, false, 8);
        row[7] = 77 * x[0] + 150 * x[1] + 29 * x[2] + 1000 * x[3];
        row[8] = z[0] - 128 * z[1] + 127 * z[3];
        row[9] = 255 * x[0] - 3 * x[1];
        row[10] = x[0] * z[0] + x[2] * z[2] + x[1] * z[3];
        row[11] = (int16_t)(x[0] * y[0]) + (int16_t)(x[1] * y[1]) + (uint16_t)(z[2] * x[2]) +
                  (uint16_t)(z[3] * x[3]);
        row[12] = bits_of((float)x[1] * (1.0F / 255)) ^ bits_of((float)(a & 0xff0000) * 0.3F) >> 1;
        row[13] = bits_of((float)x[3] * -0.7F);
        uint64_t wide = (uint64_t)a << 32 | b;
        wide ^= wide >> 12;
        wide ^= wide << 25;
        row[14] = (uint32_t)wide ^ (a << b % 32 | a >> -b % 32) ^ a >> b % 32;
        row[15] = (uint32_t)(wide >> 32) ^ b << a % 32;
    }
}

static void the_extensions_functions(const struct fixture *f) {
    check_against(f, "built_in", (struct range){.global = {ROWS}}, ROWS * ROW, ROW, built_in);
}

static void sums_and_shifts_written_out(const struct fixture *f) {
    check_against(f, "written_out", (struct range){.global = {ROWS}}, ROWS * ROW, ROW, written_out);
}

void test_bytes(const struct fixture *f) {
    TEST(f, the_extensions_functions);
    TEST(f, sums_and_shifts_written_out);
}
