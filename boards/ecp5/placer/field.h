/* Area as electric charge: crowded cells repel each other, towards an even density. */
#ifndef HEDDLE_PLACER_FIELD_H
#define HEDDLE_PLACER_FIELD_H

#include "placer.h"

enum { BIN_TILES = 2, MAX_BINS = MAX_COLUMNS / BIN_TILES };

typedef float grid[MAX_BINS][MAX_BINS];

struct field {
    int columns, rows;
    grid charge, push_x, push_y;
    grid across, across_back, down, down_back; /* The cosine transforms */
};

/* Where a charge lies among four bins. */
struct spot {
    int column, row;
    float right, below;
};

void field_prepare(struct field *field, const struct chip *chip);
void field_solve(struct field *field, float mean_charge);

static inline struct spot field_spot(const struct field *field, float x, float y) {
    float column = (x - 1.5f) / BIN_TILES - 0.5f, row = (y - 1.5f) / BIN_TILES - 0.5f;
    column = column < 0 ? 0 : column > field->columns - 1.001f ? field->columns - 1.001f : column;
    row = row < 0 ? 0 : row > field->rows - 1.001f ? field->rows - 1.001f : row;
    return (struct spot){(int)column, (int)row, column - (int)column, row - (int)row};
}

static inline void field_add(struct field *field, struct spot spot, float charge) {
    float *upper = &field->charge[spot.row][spot.column],
          *lower = &field->charge[spot.row + 1][spot.column];
    upper[0] += charge * (1 - spot.below) * (1 - spot.right);
    upper[1] += charge * (1 - spot.below) * spot.right;
    lower[0] += charge * spot.below * (1 - spot.right);
    lower[1] += charge * spot.below * spot.right;
}

static inline float field_at(grid values, struct spot spot) {
    const float *upper = &values[spot.row][spot.column],
                *lower = &values[spot.row + 1][spot.column];
    return (1 - spot.below) * (upper[0] + spot.right * (upper[1] - upper[0])) +
           spot.below * (lower[0] + spot.right * (lower[1] - lower[0]));
}

#endif
