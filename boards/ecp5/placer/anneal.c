/* The last stage: simulated annealing from a low temperature, with short moves and swaps. */
#include "tiles.h"

#include <stdlib.h>

enum { ROUNDS = 150, ATTEMPTS = 8, MAX_MOVERS = 12, OVERREACH_COST = 4 };

/* A wire as one of its two blocks sees it. */
struct link {
    int other, wire;
    int16_t dx, reach;
    float weight, criticality;
};

struct annealing {
    struct design *design;
    struct tiles *tiles;
    struct link *links;
    int *first_link; /* Of each block, and one more */
    struct {
        int16_t x, y;
    } *tile_of; /* Apart from the blocks, so as to stay in the processor's cache */
    float length_cost[MAX_COLUMNS + MAX_ROWS], delay_cost[MAX_COLUMNS + MAX_ROWS];
    float temperature;
};

static void link_blocks(struct annealing *state) {
    const struct design *design = state->design;
    int *ends = state->first_link = allocate(design->block_count + 1, sizeof *ends);
    state->links = allocate(2 * design->wire_count, sizeof *state->links);
    for (int pass = 0; pass < 2; pass++) {
        for (int n = 0; n < design->wire_count; n++) {
            const struct cell *from = &design->cells[design->wires[n].from];
            const struct cell *to = &design->cells[design->wires[n].to];
            if (from->block == to->block)
                continue;
            if (pass == 0) {
                ends[from->block]++, ends[to->block]++;
                continue;
            }
            float weight = design->wires[n].weight;
            state->links[--ends[from->block]] =
                (struct link){to->block, n, to->dx - from->dx, 0, weight, 0};
            state->links[--ends[to->block]] =
                (struct link){from->block, n, from->dx - to->dx, 0, weight, 0};
        }
        for (int n = 0; pass == 0 && n < design->block_count; n++)
            ends[n + 1] += ends[n];
    }
}

static float crowding_cost(const struct annealing *state, float area) {
    float excess = area - state->design->density * TILE_SLOTS;
    return excess > 0 ? 0.5f * excess * excess : 0;
}

/* Moves a block in `tile_of` alone, and returns what that costs in wire. */
static float shift(struct annealing *state, int block, int dx, int dy) {
    int x = state->tile_of[block].x, y = state->tile_of[block].y;
    float cost = 0;
    for (int n = state->first_link[block]; n < state->first_link[block + 1]; n++) {
        const struct link *link = &state->links[n];
        int across = state->tile_of[link->other].x + link->dx - x,
            down = state->tile_of[link->other].y - y;
        int before = abs(across) + abs(down), after = abs(across - dx) + abs(down - dy);
        cost += link->weight * (state->length_cost[after] - state->length_cost[before]) +
                link->criticality * (state->delay_cost[after] - state->delay_cost[before]);
        if (after > link->reach && after > before)
            cost += OVERREACH_COST * (after - before);
    }
    state->tile_of[block].x += dx, state->tile_of[block].y += dy;
    return cost;
}

/* The first block goes where it was asked to, and those in its way go as far the other way. */
struct move {
    int count, blocks[MAX_MOVERS];
    struct place from[MAX_MOVERS], to[MAX_MOVERS];
};

static bool plan(const struct annealing *state, int block, struct place to, struct move *move) {
    const struct design *design = state->design;
    struct place from = place_of(&design->blocks[block]);
    move->count = 1, move->blocks[0] = block, move->from[0] = from, move->to[0] = to;
    for (int n = design->blocks[block].first_cell; n != NONE; n = design->cells[n].next) {
        int cell = occupant(state->tiles, &design->cells[n], to), known = 0;
        if (cell == OUTSIDE)
            return false;
        if (cell == NONE)
            continue;
        int other = design->cells[cell].block;
        while (known < move->count && move->blocks[known] != other)
            known++;
        if (known < move->count)
            continue;
        if (known == MAX_MOVERS ||
            design->blocks[other].alignment > design->blocks[block].alignment)
            return false;
        struct place now = move->from[known] = place_of(&design->blocks[other]);
        move->to[known] = (struct place){now.x + from.x - to.x, now.y + from.y - to.y,
                                         now.slot + from.slot - to.slot};
        if (move->to[known].x < 0 || move->to[known].x >= design->chip->columns)
            return false;
        move->blocks[move->count++] = other;
    }
    return true;
}

static bool carry_out(struct annealing *state, const struct move *move) {
    int done = 0;
    for (int n = 0; n < move->count; n++)
        lift_block(state->design, state->tiles, move->blocks[n]);
    while (done < move->count &&
           put_block(state->design, state->tiles, move->blocks[done], move->to[done]))
        done++;
    if (done == move->count)
        return true;
    while (done--)
        lift_block(state->design, state->tiles, move->blocks[done]);
    for (int n = 0; n < move->count; n++)
        put_block(state->design, state->tiles, move->blocks[n], move->from[n]);
    return false;
}

/* Mostly a short step, and now and then a leap towards a block that it is wired to. */
static struct place propose(struct annealing *state, int index) {
    struct design *design = state->design;
    const struct block *block = &design->blocks[index];
    int x = block->x, y = block->y, links = state->first_link[index + 1] - state->first_link[index];
    int reach = 1 + (random_below(design, 3) == 0);
    if (links && random_below(design, 4) == 0) {
        const struct link *link =
            &state->links[state->first_link[index] + random_below(design, links)];
        float part = fminf(1, 1.5f * random_fraction(design));
        x += part * (state->tile_of[link->other].x + link->dx - x);
        y += part * (state->tile_of[link->other].y - y);
    }
    x += (int)random_below(design, 2 * reach + 1) - reach;
    y += (int)random_below(design, 2 * reach + 1) - reach;
    return (struct place){x, y, random_below(design, TILE_SLOTS) & -block->alignment};
}

static void try_move(struct annealing *state, int block) {
    struct design *design = state->design;
    struct move move;
    if (!plan(state, block, propose(state, block), &move))
        return;

    float cost = 0, area = 0;
    for (int n = 0; n < move.count; n++) {
        cost += shift(state, move.blocks[n], move.to[n].x - move.from[n].x,
                      move.to[n].y - move.from[n].y);
        area += n ? -design->blocks[move.blocks[n]].area : design->blocks[block].area;
    }
    const struct tile *from = &state->tiles->at[move.from[0].y][move.from[0].x];
    const struct tile *to = &state->tiles->at[move.to[0].y][move.to[0].x];
    if (from != to && design->blocks[block].alignment < TILE_SLOTS)
        cost += crowding_cost(state, to->area + area) - crowding_cost(state, to->area) +
                crowding_cost(state, from->area - area) - crowding_cost(state, from->area);

    bool wanted = cost <= 0 || (cost < 10 * state->temperature &&
                                random_fraction(design) < expf(-cost / state->temperature));
    if (wanted && carry_out(state, &move))
        return;
    for (int n = 0; n < move.count; n++)
        state->tile_of[move.blocks[n]].x = move.from[n].x,
        state->tile_of[move.blocks[n]].y = move.from[n].y;
}

void anneal(struct design *design, struct tiles *tiles) {
    struct annealing state = {.design = design, .tiles = tiles};
    link_blocks(&state);
    state.tile_of = allocate(design->block_count, sizeof *state.tile_of);
    for (int n = 0; n < design->block_count; n++)
        state.tile_of[n].x = design->blocks[n].x, state.tile_of[n].y = design->blocks[n].y;
    float far_delay = wire_delay(21) - wire_delay(20);
    for (int distance = 0; distance < MAX_COLUMNS + MAX_ROWS; distance++) {
        state.length_cost[distance] =
            distance ? distance + 0.7f : 0; /* Leaving a tile takes wire. */
        state.delay_cost[distance] = wire_delay(distance) / far_delay;
    }

    const float hot = 0.8f, cold = 0.05f;
    for (int round = 0; round < ROUNDS; round++) {
        state.temperature = hot + (cold - hot) * round / (ROUNDS - 1);
        update_criticality(design);
        for (int n = 0; n < state.first_link[design->block_count]; n++) {
            state.links[n].criticality = design->wires[state.links[n].wire].criticality;
            state.links[n].reach = design->wires[state.links[n].wire].reach;
        }
        for (int n = 0; n < design->block_count; n++)
            for (int attempt = 0; attempt < ATTEMPTS && design->blocks[n].kind == LUT; attempt++)
                try_move(&state, n);
    }
    free(state.links);
    free(state.first_link);
    free(state.tile_of);
}
