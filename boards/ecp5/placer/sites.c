/* Gives RAMs and multipliers their sites, by the Hungarian method. */
#include "placer.h"

struct matching {
    struct site sites[MAX_SITES];
    int site_count;
    int holder[MAX_SITES];  /* A block */
    float price[MAX_SITES]; /* Every holder has the site that is cheapest for it. */
};

static float cost(const struct design *design, const struct matching *matching, int block,
                  int site) {
    float dx = design->blocks[block].x - matching->sites[site].x;
    float dy = design->blocks[block].y - matching->sites[site].y;
    return dx * dx + dy * dy + matching->price[site];
}

/* Finds the cheapest chain of blocks that, each moving to the next one's site, makes room. */
static void add_block(const struct design *design, struct matching *matching, int block) {
    float distance[MAX_SITES];
    int previous[MAX_SITES];
    bool reached[MAX_SITES] = {false};
    for (int site = 0; site < matching->site_count; site++) {
        distance[site] = cost(design, matching, block, site);
        previous[site] = NONE;
    }

    int nearest;
    for (;;) {
        nearest = NONE;
        for (int site = 0; site < matching->site_count; site++)
            if (!reached[site] && (nearest == NONE || distance[site] < distance[nearest]))
                nearest = site;
        if (nearest == NONE)
            fail("the design needs more than the chip's %d %s", matching->site_count,
                 design->blocks[block].kind == RAM ? "block RAMs" : "multipliers");
        int holder = matching->holder[nearest];
        if (holder == NONE)
            break;
        reached[nearest] = true;
        float base = distance[nearest] - cost(design, matching, holder, nearest);
        for (int site = 0; site < matching->site_count; site++)
            if (!reached[site] && base + cost(design, matching, holder, site) < distance[site]) {
                distance[site] = base + cost(design, matching, holder, site);
                previous[site] = nearest;
            }
    }

    for (int site = 0; site < matching->site_count; site++)
        if (reached[site])
            matching->price[site] += distance[nearest] - distance[site];
    for (; previous[nearest] != NONE; nearest = previous[nearest])
        matching->holder[nearest] = matching->holder[previous[nearest]];
    matching->holder[nearest] = block;
}

void assign_sites(const struct design *design, enum kind kind, struct site *site_of_block) {
    struct matching matching = {0};
    matching.site_count = list_sites(design->chip, kind, matching.sites);
    for (int site = 0; site < matching.site_count; site++) {
        matching.holder[site] = NONE;
        matching.price[site] = kind == RAM && design->closed_ram_sites[site] ? 1e5f : 0;
    }
    for (int block = 0; block < design->block_count; block++)
        if (design->blocks[block].kind == kind)
            add_block(design, &matching, block);
    for (int site = 0; site < matching.site_count; site++)
        if (matching.holder[site] != NONE)
            site_of_block[matching.holder[site]] = matching.sites[site];
}
