#include "host/api/variants.h"

#include "host/base/text.h"
#include "host/program/compiler.h"

#include <stdlib.h>

struct hd_variant {
    struct hd_variant *next;
    uint64_t general_hash; /* Of the binary that it was made from */
    char *name;
    struct hd_binary *binary; /* NULL if the build failed, which is not tried again */
};

void hd_init_variants(struct hd_variants *variants) {
    pthread_mutex_init(&variants->lock, NULL);
}

void hd_free_variants(struct hd_variants *variants) {
    while (variants->first) {
        struct hd_variant *variant = variants->first;
        variants->first = variant->next;
        hd_binary_drop(variant->binary);
        free(variant->name);
        free(variant);
    }
    pthread_mutex_destroy(&variants->lock);
}

/* The value of heddle-cc's --variant, or NULL for a kernel without images. */
static char *name_of(const struct hd_launch *launch) {
    size_t count = launch->kernel->arguments.count;
    bool has_images = false;
    for (size_t i = 0; i < count; i++)
        has_images |= launch->arguments[i].image != NULL;
    char *name = has_images ? strdup(hd_kernel_name(launch)) : NULL;
    for (size_t i = 0; name && i < count; i++) {
        const struct hd_image_descriptor *image = launch->arguments[i].image;
        if (!image && hd_declared_argument(launch, i)->kind != HD_ARGUMENT_SAMPLER)
            continue;
        char *start = name;
        name = image ? hd_format("%s,%#x,%#x", start, image->channel_order, image->channel_type)
                     : hd_format("%s,%#x", start, (unsigned)launch->arguments[i].number);
        free(start);
    }
    return name;
}

/* Takes the name. Needs the lock. */
static const struct hd_binary *find_or_build(struct hd_variants *variants, char *name,
                                             const struct hd_config *config,
                                             const struct hd_binary *general) {
    struct hd_variant *variant = variants->first;
    while (variant && (variant->general_hash != general->hash || strcmp(variant->name, name) != 0))
        variant = variant->next;
    if (variant) {
        free(name);
        return variant->binary;
    }
    if (!(variant = malloc(sizeof *variant))) {
        free(name);
        return NULL;
    }
    struct hd_compiler_result result =
        hd_run_compiler(&(struct hd_compiler_job){.step = HD_STEP_BUILD,
                                                  .target = config,
                                                  .options = "",
                                                  .input = general->file,
                                                  .variant = name});
    free(result.log);
    *variant = (struct hd_variant){variants->first, general->hash, name, result.binary};
    variants->first = variant;
    return result.binary;
}

/* The program has seen the general kernel's arguments and limits, and may rely on them. */
static bool can_replace(const struct hd_config *config, const struct hd_launch *general,
                        const struct hd_launch *special) {
    size_t count = general->kernel->arguments.count;
    if (!special->kernel || special->kernel->arguments.count != count ||
        memcmp(special->kernel->group_size, general->kernel->group_size,
               sizeof general->kernel->group_size) != 0)
        return false;
    for (size_t i = 0; i < count; i++)
        if (hd_declared_argument(special, i)->kind != hd_declared_argument(general, i)->kind ||
            hd_declared_argument(special, i)->size != hd_declared_argument(general, i)->size)
            return false;
    struct hd_error error = {0};
    return hd_max_group_size(config, special->kernel) >=
               hd_max_group_size(config, general->kernel) &&
           hd_validate_fit(config, special, &error) == HD_FITS;
}

void hd_use_variant(struct hd_variants *variants, const struct hd_config *config,
                    struct hd_launch *launch) {
    char *name = hd_binary_is_checked(launch->binary) ? NULL : name_of(launch);
    if (!name)
        return;
    struct hd_launch special = *launch;
    pthread_mutex_lock(&variants->lock);
    special.binary = find_or_build(variants, name, config, launch->binary);
    pthread_mutex_unlock(&variants->lock);
    if (!special.binary)
        return;
    special.kernel = hd_binary_find_kernel(special.binary, hd_kernel_name(launch));
    if (can_replace(config, launch, &special)) {
        hd_binary_hold(special.binary);
        hd_binary_drop(launch->binary);
        *launch = special;
    }
}
