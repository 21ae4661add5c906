/* Compresses linear light to 8 bits, with gamma correction. */
__kernel void tone_map(__global const float4 *light, __global uchar4 *pixels, int width,
                       float exposure, float gamma) {
    int i = get_global_id(1) * width + get_global_id(0);
    float3 colour = light[i].xyz * exposure;
    colour = colour / (colour + 1.0f);
    colour = pow(colour, (float3)(1.0f / gamma));
    pixels[i] = (uchar4)(convert_uchar3_sat_rte(colour * 255.0f), 255);
}
