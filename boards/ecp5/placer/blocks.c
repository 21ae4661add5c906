/* Joins the cells that dedicated wires tie together, as nextpnr's packer has laid them out. */
#include "placer.h"

#include <stdlib.h>
#include <string.h>

/* A cell lies `offset` slots after its parent. A row's slots count on from tile to tile. */
struct tie {
    int parent, offset, alignment;
};

static void tie_by_wires(const struct design *design, struct tie *ties) {
    for (const struct wire *wire = design->wires; wire < design->wires + design->wire_count;
         wire++) {
        enum kind kind = design->cells[wire->to].kind;
        if (kind == LUT && !strcmp(wire->input, "FCI"))
            ties[wire->to] = (struct tie){wire->from, 1, TILE_SLOTS};
        else if (kind == LUT && !strcmp(wire->input, "F1"))
            ties[wire->from] = (struct tie){wire->to, 1, 2};
        else if (kind == FLIP_FLOP && !strcmp(wire->input, "DI"))
            ties[wire->to] = (struct tie){wire->from, 0, 1};
    }
}

/* No wire leads to the two LUTs that a write port takes over, so a LUT RAM goes by its names. */
static void tie_lut_ram(const struct design *design, struct tie *ties, int port) {
    static const char *const parts[] = {"DPRAM_COMB0", "DPRAM_COMB1", "DPRAM_COMB2",
                                        "DPRAM_COMB3", "RAMW_BLOCK0", "RAMW_BLOCK1"};
    const char *name = design->cells[port].json->string;
    size_t length = strlen(name) - strlen("RAMW_SLICE");
    for (int n = 0; n < design->cell_count; n++) {
        const char *other = design->cells[n].json->string;
        if (design->cells[n].kind != LUT || strncmp(name, other, length) != 0)
            continue;
        for (int slot = 0; slot < 6; slot++)
            if (!strcmp(other + length, parts[slot]))
                ties[n] = (struct tie){port, slot, TILE_SLOTS};
    }
}

/* What takes room is a cell's wires, and a flip-flop behind its own LUT has the fewest. */
static float area_of(const struct cell *cell) {
    if (cell->kind == FLIP_FLOP)
        return cell->uses_m ? 0.55f : 0.3f;
    return cell->kind == LUT ? 0.7f : 0;
}

void form_blocks(struct design *design) {
    struct tie *ties = allocate(design->cell_count, sizeof *ties);
    for (int n = 0; n < design->cell_count; n++)
        ties[n].parent = NONE;
    tie_by_wires(design, ties);
    for (int n = 0; n < design->cell_count; n++)
        if (design->cells[n].kind == WRITE_PORT)
            tie_lut_ram(design, ties, n);

    for (int n = 0; n < design->cell_count; n++) {
        if (ties[n].parent != NONE)
            continue;
        struct cell *cell = &design->cells[n];
        cell->block = design->block_count++;
        design->blocks[cell->block] = (struct block){
            .kind = cell->kind < RAM ? LUT : cell->kind,
            .first_cell = NONE,
            .alignment = 1,
            .x = design->blocks[n].x,
            .y = design->blocks[n].y,
        };
    }

    float area = 0;
    for (int n = 0; n < design->cell_count; n++) {
        int root = n, offset = 0;
        for (; ties[root].parent != NONE; root = ties[root].parent)
            offset += ties[root].offset;
        struct cell *cell = &design->cells[n];
        struct block *block = &design->blocks[cell->block = design->cells[root].block];
        /* The pins of a RAM or multiplier are in the tiles to its right. */
        cell->dx = cell->kind == RAM || cell->kind == MULTIPLIER ? 1 : offset / TILE_SLOTS;
        cell->slot = offset % TILE_SLOTS;
        cell->next = block->first_cell;
        block->first_cell = n;
        block->cell_count++;
        block->least_area = block->area += area_of(cell);
        area += area_of(cell);
        if (ties[n].alignment > block->alignment)
            block->alignment = ties[n].alignment;
    }
    design->density = fmaxf(0.75f, 1.05f * area / count_slots(design->chip));
    free(ties);
}
