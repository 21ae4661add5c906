/* Which cell is in each slot of each logic tile. */
#ifndef HEDDLE_PLACER_TILES_H
#define HEDDLE_PLACER_TILES_H

#include "placer.h"

struct tile {
    int cells[FLIP_FLOP + 1][TILE_SLOTS];
    float area;
    bool has_logic;
};

struct tiles {
    struct tile at[MAX_ROWS][MAX_COLUMNS];
};

struct place {
    int x, y, slot;
};

/* The cell that is where this one would be with its block at the place. Off the logic, or across
 * the tile's end, that is OUTSIDE. */
enum { OUTSIDE = -2 };
static inline int occupant(const struct tiles *tiles, const struct cell *cell, struct place place) {
    unsigned x = place.x + cell->dx, y = place.y, slot = place.slot + cell->slot;
    if (x >= MAX_COLUMNS || y >= MAX_ROWS || slot >= TILE_SLOTS || !tiles->at[y][x].has_logic)
        return OUTSIDE;
    return cell->kind == WRITE_PORT ? NONE : tiles->at[y][x].cells[cell->kind][slot];
}

static inline struct place place_of(const struct block *block) {
    return (struct place){(int)block->x, (int)block->y, block->slot};
}

/* Returns false, and changes nothing, when the place is taken or against the tile's rules. */
bool put_block(struct design *design, struct tiles *tiles, int block, struct place place);
void lift_block(const struct design *design, struct tiles *tiles, int block);

#endif
