/* Solves Poisson's equation for the charges, by cosine transform. */
#include "field.h"

#include <string.h>

static void fill_cosines(grid forward, grid back, int size) {
    for (int wave = 0; wave < size; wave++)
        for (int bin = 0; bin < size; bin++)
            forward[wave][bin] = back[bin][wave] =
                sqrt((wave ? 2.0 : 1.0) / size) * cos(M_PI * wave * (bin + 0.5) / size);
}

void field_prepare(struct field *field, const struct chip *chip) {
    field->columns = (chip->columns - 3) / BIN_TILES;
    field->rows = (chip->rows - 3) / BIN_TILES;
    fill_cosines(field->across, field->across_back, field->columns);
    fill_cosines(field->down, field->down_back, field->rows);
}

static void multiply(grid product, grid left, grid right) {
    for (int row = 0; row < MAX_BINS; row++) {
        float sums[MAX_BINS] = {0};
        for (int n = 0; n < MAX_BINS; n++)
            for (int column = 0; column < MAX_BINS; column++)
                sums[column] += left[row][n] * right[n][column];
        memcpy(product[row], sums, sizeof sums);
    }
}

static float curvature(int wave, int size) {
    return 2 - 2 * cosf((float)M_PI * wave / size);
}

/* A push is in tiles: about how far a charge must go for the density to be even. */
void field_solve(struct field *field, float mean_charge) {
    static grid half, waves, potential;
    multiply(half, field->down, field->charge);
    multiply(waves, half, field->across_back);
    for (int row = 0; row < field->rows; row++)
        for (int column = 0; column < field->columns; column++)
            waves[row][column] *=
                row || column
                    ? BIN_TILES / mean_charge /
                          (curvature(row, field->rows) + curvature(column, field->columns))
                    : 0;
    multiply(half, field->down_back, waves);
    multiply(potential, half, field->across);

    for (int row = 0; row < field->rows; row++)
        for (int column = 0; column < field->columns; column++) {
            int left = column - (column > 0), right = column + (column < field->columns - 1);
            int above = row - (row > 0), below = row + (row < field->rows - 1);
            field->push_x[row][column] = (potential[row][left] - potential[row][right]) / 2;
            field->push_y[row][column] = (potential[above][column] - potential[below][column]) / 2;
        }
}
