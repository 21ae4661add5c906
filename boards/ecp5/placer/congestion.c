/* Estimates how many wires cross each tile, and thins out the cells where they are too many. */
#include "placer.h"

#include <stdlib.h>

/* A tile has 168 tracks, but a route takes about twice its bare length of them. The more
 * the estimate passes these limits, the longer routing takes. */
enum { LOGIC_LIMIT = 68, RAM_LIMIT = 88 };
enum { MOST_SWELLING = 5, SPARE_RAM_PERCENT = 18 };
enum { DETOUR = 2 }; /* How many tiles a wire strays from its way at little cost */

typedef double wire_map[MAX_ROWS + 1][MAX_COLUMNS + 1];

static int within(float value, int limit) {
    return (int)fminf(fmaxf(value + 0.5f, 0), limit);
}

/* Each wire is smeared over the rectangle between its ends. */
static void count_wires(const struct design *design, wire_map wires) {
    for (const struct wire *wire = design->wires; wire < design->wires + design->wire_count;
         wire++) {
        float x0 = cell_x(design, wire->from), x1 = cell_x(design, wire->to);
        float y0 = cell_y(design, wire->from), y1 = cell_y(design, wire->to);
        int left = within(fminf(x0, x1) - DETOUR, MAX_COLUMNS - 1);
        int right = within(fmaxf(x0, x1) + DETOUR + 1, MAX_COLUMNS);
        int top = within(fminf(y0, y1) - DETOUR, MAX_ROWS - 1);
        int bottom = within(fmaxf(y0, y1) + DETOUR + 1, MAX_ROWS);
        float length = wire_length(design, wire);
        double share =
            wire->weight * (length + fminf(length, 1)) / ((right - left) * (bottom - top));
        wires[top][left] += share, wires[top][right] -= share;
        wires[bottom][left] -= share, wires[bottom][right] += share;
    }
    for (int y = 0; y < MAX_ROWS; y++)
        for (int x = 0; x < MAX_COLUMNS; x++)
            wires[y][x] += (x ? wires[y][x - 1] : 0) + (y ? wires[y - 1][x] : 0) -
                           (x && y ? wires[y - 1][x - 1] : 0);
}

static float wires_at(wire_map wires, const struct block *block) {
    return wires[within(block->y, MAX_ROWS)][within(block->x, MAX_COLUMNS)];
}

static void swell_logic(struct design *design, wire_map wires) {
    float area = 0, least = 0;
    for (struct block *block = design->blocks; block < design->blocks + design->block_count;
         block++) {
        float growth = fminf(1.08f, powf(wires_at(wires, block) / LOGIC_LIMIT + 0.01f, 0.3f));
        block->area = fminf(fmaxf(block->area * growth, block->least_area),
                            MOST_SWELLING * block->least_area);
        area += block->area;
        least += block->least_area;
    }
    float room = 0.92f * design->density * count_slots(design->chip);
    for (int n = 0; area > room && n < design->block_count; n++) {
        struct block *block = &design->blocks[n];
        block->area = block->least_area + (block->area - block->least_area) *
                                              fmaxf(0, room - least) / (area - least + 1);
    }
}

/* A RAM cannot swell, so it gets an empty neighbour. */
static void close_ram_site(struct design *design, wire_map wires) {
    double limit = RAM_LIMIT;
    struct site sites[MAX_SITES];
    int count = list_sites(design->chip, RAM, sites), spare = count, busiest = NONE;
    bool *closed = design->closed_ram_sites;
    for (int n = 0; n < design->block_count; n++)
        spare -= design->blocks[n].kind == RAM;
    for (int n = 0; n < count; n++) {
        spare -= closed[n];
        bool is_apart =
            !closed[n] && !(n > 0 && closed[n - 1]) && !(n + 1 < count && closed[n + 1]);
        if (is_apart && wires[sites[n].y][sites[n].x] > limit) {
            busiest = n;
            limit = wires[sites[n].y][sites[n].x];
        }
    }
    if (busiest != NONE && spare > count * SPARE_RAM_PERCENT / 100)
        closed[busiest] = true;
}

void make_room_for_wires(struct design *design) {
    wire_map wires = {{0}};
    count_wires(design, wires);
    swell_logic(design, wires);
    close_ram_site(design, wires);
}
