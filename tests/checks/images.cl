/* Coordinates that OpenCL leaves undefined, in 4 x 4 images. corpus.c explains the marks. */
#define ID ((int)get_global_id(0))

constant sampler_t unguarded = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void write_below_the_image(write_only image2d_t image) {
    int2 at = (int2)(ID % 4, ID / 4 + (ID == 13));
    write_imagef(image, at, 1); //! @13 undefined image coordinate: write at y = 4, outside the 4
}

kernel void read_without_a_sampler(read_only image2d_t image, global float *data) {
    data[ID] = read_imagef(image, (int2)(ID == 5 ? -1 : 0, 0)).x; //! @5 read at x = -1
}

kernel void read_without_addressing(read_only image2d_t image, global float *data) {
    data[ID] = read_imagef(image, unguarded, (int2)(ID / 15 * 4, 0)).x; //! @15 of `image`
}

kernel void read_at_a_normalized_one(read_only image2d_t image, global float *data) {
    data[ID] = read_imagef(image, scaled, (float2)(0, (ID + 1) / 16.0f)).x; //! @15 read at y = 4
}

kernel void healthy_clamped_read(read_only image2d_t image, global float *data) {
    data[ID] = read_imagef(image, clamped, (int2)(ID - 8, 99)).x + read_imagef(image, scaled, (float2)(ID / 16.0f)).x;
}

kernel void healthy_write_of_every_pixel(write_only image2d_t image) {
    write_imagef(image, (int2)(ID % 4, ID / 4), ID);
}
