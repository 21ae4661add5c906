/* The first stage. All blocks start in the middle of the chip. Wires pull them together, while a
 * field that grows slowly pushes them apart, and springs draw RAMs and multipliers to sites. */
#include "field.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 860 };
static const float FIRST_STRENGTH = 1e-4f, LAST_STRENGTH = 3;
static const float PAD_WEIGHT = 3; /* The few wires to pads must turn the whole design their way. */

/* A block, or after the blocks a filler, which has no wires and takes up the spare room. */
struct body {
    float x, y, settled_x, settled_y; /* Nesterov's method looks ahead of the settled place. */
    float force_x, force_y, stiffness_x, stiffness_y;
};

struct spreading {
    struct design *design;
    struct body *bodies;
    struct site *sites;
    struct field field;
    int body_count;
    float filler_area, bin_area;
};

static void pull_wires(struct spreading *state, float softness) {
    const struct design *design = state->design;
    for (const struct wire *wire = design->wires; wire < design->wires + design->wire_count;
         wire++) {
        const struct cell *from = &design->cells[wire->from], *to = &design->cells[wire->to];
        if (from->block == to->block)
            continue;
        struct body *a = &state->bodies[from->block], *b = &state->bodies[to->block];
        float dx = b->x + to->dx - a->x - from->dx, dy = b->y - a->y;
        float weight = wire->weight + wire->criticality;
        if (from->kind == FIXED || to->kind == FIXED)
            weight += PAD_WEIGHT;
        float stiffness_x = weight / sqrtf(dx * dx + softness * softness);
        float stiffness_y = weight / sqrtf(dy * dy + softness * softness);
        a->force_x += stiffness_x * dx, a->force_y += stiffness_y * dy;
        b->force_x -= stiffness_x * dx, b->force_y -= stiffness_y * dy;
        a->stiffness_x += stiffness_x, a->stiffness_y += stiffness_y;
        b->stiffness_x += stiffness_x, b->stiffness_y += stiffness_y;
    }
}

static void add_force(struct body *body, float x, float y, float stiffness) {
    body->force_x += x, body->force_y += y;
    body->stiffness_x += stiffness, body->stiffness_y += stiffness;
}

/* Every cell and then every filler is a charge. */
struct charge {
    struct body *body;
    struct spot spot;
    float area;
};

static struct charge charge_of(struct spreading *state, int n) {
    const struct design *design = state->design;
    if (n >= design->cell_count) {
        struct body *body = &state->bodies[n - design->cell_count + design->block_count];
        return (struct charge){body, field_spot(&state->field, body->x, body->y),
                               state->filler_area};
    }
    const struct cell *cell = &design->cells[n];
    const struct block *block = &design->blocks[cell->block];
    struct body *body = &state->bodies[cell->block];
    return (struct charge){body, field_spot(&state->field, body->x + cell->dx, body->y),
                           block->area / block->cell_count};
}

/* Returns the share of the cells' area that lies above the density. */
static float push_apart(struct spreading *state, float strength) {
    const struct design *design = state->design;
    struct field *field = &state->field;
    int charge_count = design->cell_count + state->body_count - design->block_count, n = 0;
    memset(field->charge, 0, sizeof field->charge);
    for (; n < design->cell_count; n++) {
        struct charge charge = charge_of(state, n);
        field_add(field, charge.spot, charge.area);
    }
    float area = 0, excess = 0;
    for (int row = 0; row < field->rows; row++)
        for (int column = 0; column < field->columns; column++) {
            area += field->charge[row][column];
            excess += fmaxf(0, field->charge[row][column] - state->bin_area);
        }
    state->filler_area = fmaxf(1e-3f, state->bin_area * field->rows * field->columns - area) /
                         (charge_count - design->cell_count);
    for (; n < charge_count; n++)
        field_add(field, charge_of(state, n).spot, state->filler_area);

    field_solve(field, state->bin_area);
    for (n = 0; n < charge_count; n++) {
        struct charge charge = charge_of(state, n);
        float scale = strength * charge.area;
        add_force(charge.body, scale * field_at(field->push_x, charge.spot),
                  scale * field_at(field->push_y, charge.spot),
                  scale * (1 + field_at(field->charge, charge.spot) / state->bin_area));
    }
    return excess / area;
}

static bool needs_site(const struct block *block) {
    return block->kind == RAM || block->kind == MULTIPLIER;
}

static void pull_to_sites(struct spreading *state, float stiffness) {
    for (int n = 0; n < state->design->block_count; n++) {
        struct body *body = &state->bodies[n];
        if (needs_site(&state->design->blocks[n]))
            add_force(body, stiffness * (state->sites[n].x - body->x),
                      stiffness * (state->sites[n].y - body->y), stiffness);
    }
}

static void advance(float *ahead, float *settled, float force, float stiffness, int size) {
    const float step = 0.5f, momentum = 0.93f;
    float next = fminf(fmaxf(*ahead + step * force / (stiffness + 1e-9f), 2), size - 3);
    *ahead = next + momentum * (next - *settled);
    *settled = next;
}

static void move_bodies(struct spreading *state) {
    struct design *design = state->design;
    for (int n = 0; n < state->body_count; n++) {
        struct body *body = &state->bodies[n];
        if (n >= design->block_count || design->blocks[n].kind < FIXED) {
            advance(&body->x, &body->settled_x, body->force_x, body->stiffness_x,
                    design->chip->columns);
            advance(&body->y, &body->settled_y, body->force_y, body->stiffness_y,
                    design->chip->rows);
        }
        body->force_x = body->force_y = body->stiffness_x = body->stiffness_y = 0;
        if (n < design->block_count) {
            design->blocks[n].x = body->settled_x;
            design->blocks[n].y = body->settled_y;
        }
    }
}

static void start(struct spreading *state, struct design *design) {
    const struct chip *chip = design->chip;
    state->design = design;
    field_prepare(&state->field, chip);
    int bins = state->field.rows * state->field.columns;
    state->bin_area = design->density * count_slots(chip) / bins;
    state->body_count = design->block_count + 3 * bins;
    state->bodies = allocate(state->body_count, sizeof *state->bodies);
    state->sites = allocate(design->block_count, sizeof *state->sites);
    for (int n = 0; n < state->body_count; n++) {
        bool is_filler = n >= design->block_count;
        float reach = is_filler ? 1 : 0.05f;
        float x = chip->columns * (0.5f + reach * (random_fraction(design) - 0.5f));
        float y = chip->rows * (0.5f + reach * (random_fraction(design) - 0.5f));
        if (!is_filler && design->blocks[n].kind == FIXED)
            x = design->blocks[n].x, y = design->blocks[n].y;
        state->bodies[n] = (struct body){.x = x, .y = y, .settled_x = x, .settled_y = y};
    }
    move_bodies(state);
}

void spread(struct design *design) {
    struct spreading *state = allocate(1, sizeof *state);
    start(state, design);

    /* Wires begin as soft springs, which find the best order of the large parts. */
    float crowding = 1;
    for (int step = 0; step < STEPS; step++) {
        float strength = FIRST_STRENGTH * powf(LAST_STRENGTH / FIRST_STRENGTH, (float)step / STEPS);
        if (step % 10 == 0) {
            assign_sites(design, RAM, state->sites);
            assign_sites(design, MULTIPLIER, state->sites);
            update_criticality(design);
        }
        if (step % 8 == 0 && crowding < 0.4f)
            make_room_for_wires(design);
        pull_wires(state, 0.5f + 30 * crowding * crowding);
        crowding = push_apart(state, strength);
        pull_to_sites(state, 30 * strength);
        move_bodies(state);
    }

    for (int n = 0; n < design->block_count; n++) {
        struct block *block = &design->blocks[n];
        if (needs_site(block)) {
            block->x = state->sites[n].x;
            block->y = state->sites[n].y;
            block->slot = state->sites[n].number;
        }
    }
    free(state->bodies);
    free(state->sites);
    free(state);
}
