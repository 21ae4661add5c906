/* The rules of a logic tile, and the second stage: a lawful slot for every block. */
#include "tiles.h"

#include <stdlib.h>
#include <string.h>

static bool is_lawful(const struct design *design, const struct tile *tile) {
    const int *luts = tile->cells[LUT], *flip_flops = tile->cells[FLIP_FLOP];
    const struct cell *cells = design->cells, *first = NULL;
    for (int slot = 0; slot < TILE_SLOTS; slot++) {
        if (flip_flops[slot] == NONE)
            continue;
        const struct cell *cell = &cells[flip_flops[slot]];
        int twin = flip_flops[slot ^ 1];
        first = first ? first : cell;
        if (cell->tile_controls != first->tile_controls ||
            (twin != NONE && cell->slice_controls != cells[twin].slice_controls) ||
            (cell->uses_m && luts[slot] != NONE && cells[luts[slot]].uses_m) ||
            (cell->is_inverted && luts[0] != NONE && cells[luts[0]].is_lut_ram))
            return false;
    }
    return true;
}

static void mark(const struct design *design, struct tiles *tiles, const struct block *block,
                 struct place place, bool present) {
    for (int n = block->first_cell; n != NONE; n = design->cells[n].next) {
        const struct cell *cell = &design->cells[n];
        struct tile *tile = &tiles->at[place.y][place.x + cell->dx];
        tile->area += (present ? block->area : -block->area) / block->cell_count;
        if (cell->kind != WRITE_PORT)
            tile->cells[cell->kind][place.slot + cell->slot] = present ? n : NONE;
    }
}

bool put_block(struct design *design, struct tiles *tiles, int index, struct place place) {
    struct block *block = &design->blocks[index];
    int width = 0;
    if (place.slot & (block->alignment - 1))
        return false;
    for (int n = block->first_cell; n != NONE; n = design->cells[n].next) {
        if (occupant(tiles, &design->cells[n], place) != NONE)
            return false;
        if (design->cells[n].dx >= width)
            width = design->cells[n].dx + 1;
    }
    mark(design, tiles, block, place, true);
    for (int dx = 0; dx < width; dx++)
        if (!is_lawful(design, &tiles->at[place.y][place.x + dx])) {
            mark(design, tiles, block, place, false);
            return false;
        }
    block->x = place.x, block->y = place.y, block->slot = place.slot;
    return true;
}

void lift_block(const struct design *design, struct tiles *tiles, int block) {
    mark(design, tiles, &design->blocks[block], place_of(&design->blocks[block]), false);
}

static void put_nearby(struct design *design, struct tiles *tiles, int index) {
    const struct block *block = &design->blocks[index];
    int x = lroundf(block->x), y = lroundf(block->y);
    int side = block->y > y ? 1 : -1;
    for (int distance = 0; distance < MAX_COLUMNS + MAX_ROWS; distance++)
        for (int n = 0; n <= 2 * distance; n++) {
            int dx = (n + 1) / 2 * (n % 2 ? 1 : -1), dy = side * (distance - abs(dx));
            for (int slot = 0; slot < TILE_SLOTS; slot += block->alignment)
                if (put_block(design, tiles, index, (struct place){x + dx, y + dy, slot}) ||
                    (dy && put_block(design, tiles, index, (struct place){x + dx, y - dy, slot})))
                    return;
        }
    fail("the chip has no room for `%s`", design->cells[block->first_cell].json->string);
}

static int hardest_first(const void *a, const void *b, void *blocks) {
    const struct block *first = (struct block *)blocks + *(const int *)a;
    const struct block *second = (struct block *)blocks + *(const int *)b;
    if (first->alignment != second->alignment)
        return second->alignment - first->alignment;
    if (first->cell_count != second->cell_count)
        return second->cell_count - first->cell_count;
    return (int)(first - second);
}

struct tiles *legalise(struct design *design) {
    struct tiles *tiles = allocate(1, sizeof *tiles);
    for (int y = 0; y < MAX_ROWS; y++)
        for (int x = 0; x < MAX_COLUMNS; x++) {
            memset(tiles->at[y][x].cells, NONE, sizeof tiles->at[y][x].cells);
            tiles->at[y][x].has_logic = has_logic(design->chip, x, y);
        }

    int *order = allocate(design->block_count, sizeof *order), count = 0;
    for (int n = 0; n < design->block_count; n++)
        if (design->blocks[n].kind == LUT)
            order[count++] = n;
    qsort_r(order, count, sizeof *order, hardest_first, design->blocks);
    for (int n = 0; n < count; n++)
        put_nearby(design, tiles, order[n]);
    free(order);
    return tiles;
}
