/* Turns a picture about its centre. */
__constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                              CLK_FILTER_LINEAR;

__kernel void image_rotate(__read_only image2d_t in, __write_only image2d_t out, float angle) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = (float2)(get_image_width(in), get_image_height(in)) / 2.0f;
    float2 p = convert_float2(at) + 0.5f - centre;
    float2 from = (float2)(p.x * cos(angle) - p.y * sin(angle), p.x * sin(angle) + p.y * cos(angle));
    write_imagef(out, at, read_imagef(in, smooth, from + centre));
}
