/* Where each chip has its logic, RAMs and multipliers. The figures are Project Trellis's. */
#include "placer.h"

#include <string.h>

static const struct chip chips[] = {
    {"lfe5u_12f", 73, 51, {25, 37}, {13}, {4, 13, 22, 33, 42, 51, 60}},
    {"lfe5u_25f", 73, 51, {25, 37}, {13}, {4, 13, 22, 33, 42, 51, 60}},
    {"lfe5u_45f", 91, 72, {10, 34, 58}, {22, 46}, {4, 13, 22, 31, 42, 51, 60, 69, 78}},
    {"lfe5u_85f",
     127,
     96,
     {22, 46, 70, 82},
     {10, 34, 58},
     {4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114}},
};

/* The kinds with SERDES, such as lfe5um5g_85f, have the same grid. */
const struct chip *find_chip(const char *name) {
    const char *size = strrchr(name, '_');
    for (size_t n = 0; size && n < sizeof chips / sizeof *chips; n++)
        if (!strcmp(strrchr(chips[n].name, '_'), size))
            return &chips[n];
    fail("the chip `%s` is not an ECP5 that boards/ecp5/placer/chip.c lists", name);
}

static bool is_listed(const int *rows, int y) {
    while (*rows && *rows != y)
        rows++;
    return *rows;
}

bool has_logic(const struct chip *chip, int x, int y) {
    return x >= 2 && x < chip->columns - 2 && y >= 2 && y < chip->rows - 2 &&
           !is_listed(chip->ram_rows, y) && !is_listed(chip->multiplier_rows, y);
}

int count_slots(const struct chip *chip) {
    int rows = 0;
    for (int y = 0; y < chip->rows; y++)
        rows += has_logic(chip, 2, y);
    return rows * (chip->columns - 4) * TILE_SLOTS;
}

int list_sites(const struct chip *chip, enum kind kind, struct site sites[MAX_SITES]) {
    static const int multipliers[] = {0, 1, 4, 5};
    int count = 0;
    for (const int *y = kind == RAM ? chip->ram_rows : chip->multiplier_rows; *y; y++)
        for (const int *x = chip->group_columns; *x; x++)
            for (int n = 0; n < 4; n++)
                sites[count++] = kind == RAM
                                     ? (struct site){*x + 2 * n, *y, n}
                                     : (struct site){*x + multipliers[n], *y, multipliers[n]};
    return count;
}
