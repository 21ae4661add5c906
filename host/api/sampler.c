#include "host/api/memory.h"

static void destroy_sampler(void *object) {
    free(((struct hd_sampler *)object)->properties.data);
}

static cl_int create_sampler(cl_context handle, cl_ulong normalized, cl_ulong addressing,
                             cl_ulong filter, struct hd_sampler **result) {
    struct hd_context *context;
    cl_int status = HD_FIND(context, handle, HD_CONTEXT);
    if (status || (status = hd_validate_image_support(handle)))
        return status;
    if (normalized > CL_TRUE || addressing < CL_ADDRESS_NONE ||
        addressing > CL_ADDRESS_MIRRORED_REPEAT ||
        (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR))
        return HD_FAIL(CL_INVALID_VALUE, "a sampler cannot have the modes 0x%lx, 0x%lx and 0x%lx",
                       (long)normalized, (long)addressing, (long)filter);
    struct hd_sampler *sampler = *result =
        hd_create(sizeof *sampler, HD_SAMPLER, context, destroy_sampler);
    if (!sampler)
        return HD_OUT_OF_MEMORY;
    sampler->normalized = normalized;
    sampler->addressing = addressing;
    sampler->filter = filter;
    return CL_SUCCESS;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_sampler *sampler = NULL;
    cl_int status =
        create_sampler(context, normalized_coords, addressing_mode, filter_mode, &sampler);
    return hd_finish(sampler, status, errcode_ret);
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret) {
    HD_ENTER();
    /* In the order of their names' numbers, from CL_SAMPLER_NORMALIZED_COORDS. */
    cl_ulong values[] = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    bool given[HD_COUNT(values)] = {false}, wrong = false;
    size_t pairs = 0;
    for (const cl_sampler_properties *pair = sampler_properties; pair && pair[0] && !wrong;
         pair += 2, pairs++) {
        cl_ulong index = pair[0] - CL_SAMPLER_NORMALIZED_COORDS;
        wrong = index >= HD_COUNT(values) || given[index];
        if (!wrong) {
            values[index] = pair[1];
            given[index] = true;
        }
    }
    struct hd_sampler *sampler = NULL;
    cl_int status = create_sampler(context, values[0], values[1], values[2], &sampler);
    if (!status && wrong)
        status = HD_FAIL(CL_INVALID_VALUE, "a property of the sampler is unknown or repeated");
    if (!status)
        status = hd_keep_properties(&sampler->properties, sampler_properties, pairs,
                                    sizeof *sampler_properties);
    return hd_finish(sampler, status, errcode_ret);
}

uint32_t hd_sampler_bits(struct hd_sampler *sampler) {
    /* From CL_ADDRESS_NONE upwards. */
    static const uint32_t addressing[] = {HD_SAMPLER_ADDRESS_NONE, HD_SAMPLER_CLAMP_TO_EDGE,
                                          HD_SAMPLER_CLAMP, HD_SAMPLER_REPEAT,
                                          HD_SAMPLER_MIRRORED_REPEAT};
    return (sampler->normalized ? HD_SAMPLER_NORMALIZED : 0) |
           addressing[sampler->addressing - CL_ADDRESS_NONE] |
           (sampler->filter == CL_FILTER_LINEAR ? HD_SAMPLER_LINEAR : HD_SAMPLER_NEAREST);
}

cl_int clRetainSampler(cl_sampler sampler) {
    HD_ENTER();
    return hd_retain(sampler, HD_SAMPLER);
}

cl_int clReleaseSampler(cl_sampler sampler) {
    HD_ENTER();
    return hd_release(sampler, HD_SAMPLER);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_sampler *found;
    cl_int status = HD_FIND(found, sampler, HD_SAMPLER);
    if (status)
        return status;
    switch (param_name) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return HD_ANSWER(query, cl_uint, found->object.references);
    case CL_SAMPLER_CONTEXT:
        return HD_ANSWER(query, cl_context, hd_handle(found->object.context));
    case CL_SAMPLER_NORMALIZED_COORDS:
        return HD_ANSWER(query, cl_bool, found->normalized);
    case CL_SAMPLER_ADDRESSING_MODE:
        return HD_ANSWER(query, cl_addressing_mode, found->addressing);
    case CL_SAMPLER_FILTER_MODE:
        return HD_ANSWER(query, cl_filter_mode, found->filter);
    case CL_SAMPLER_PROPERTIES:
        return hd_answer(query, found->properties.data, found->properties.size);
    default:
        return hd_unknown_query(param_name);
    }
}
