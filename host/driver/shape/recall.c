/* Programs repeat their launches, and a search takes longer than a small one does on the model. */
#include "host/driver/shape/shape.h"

#include <stdlib.h>
#include <xxhash.h>

enum { REMEMBERED = 256 };

struct hd_known_shape {
    uint64_t key;
    struct hd_shape shape;
};

/* The bank has the range, the groups, the values, and pointers that follow from the buffers. */
static uint64_t key_of(const struct hd_scene *scene) {
    const struct hd_launch *launch = scene->launch;
    uint64_t launched[] = {launch->binary->hash, launch->kernel - launch->binary->kernels,
                           hd_spare_bytes(scene->config, launch),
                           hd_local_shift(scene->config, launch)};
    uint64_t key = XXH3_64bits(launched, sizeof launched);
    key = XXH3_64bits_withSeed(scene->bank, HD_BANK_WORDS * sizeof *scene->bank, key);
    key = XXH3_64bits_withSeed(scene->block, scene->block_bytes, key);
    for (size_t i = 0; i < launch->kernel->arguments.count; i++)
        key = XXH3_64bits_withSeed(&launch->arguments[i].size, sizeof(size_t), key);
    return key;
}

bool hd_recall_shape(struct hd_device *device, const struct hd_scene *scene, struct hd_shape *shape,
                     struct hd_error *error) {
    if (!device->shapes && !(device->shapes = calloc(REMEMBERED, sizeof *device->shapes)))
        return HD_NO_MEMORY(error);
    uint64_t key = key_of(scene);
    struct hd_known_shape *known = &device->shapes[key % REMEMBERED];
    if (known->key == key && known->shape.slots)
        *shape = known->shape;
    else if (!hd_choose_shape(scene, shape, error))
        return false;
    *known = (struct hd_known_shape){key, *shape};
    return true;
}
