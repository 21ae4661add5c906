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

kernel void integers_from_floats(read_only image2d_t image, global int *data) {
    data[ID] = read_imagei(image, clamped, (int2)0).x; //! wrong channel type: read_imagei on `image` (image, 64 bytes), whose channels are CL_FLOAT; use read_imagef
}

kernel void floats_from_integers(read_only image2d_t uchars, global float *data) {
    if (ID == 7)
        data[ID] = read_imagef(uchars, (int2)0).x; //! @7 CL_UNSIGNED_INT8; use read_imageui
}

void paint(write_only image2d_t target) {
    write_imagei(target, (int2)(ID % 4, ID / 4), 1); //! write_imagei on `uchars`
}

kernel void signed_into_unsigned(write_only image2d_t uchars) {
    paint(uchars);
}

kernel void healthy_function_follows_the_type(read_only image2d_t uchars, global float *data) {
    data[ID] = get_image_channel_data_type(uchars) == CLK_FLOAT ? read_imagef(uchars, (int2)0).x
                                                                : read_imageui(uchars, (int2)0).x;
}

kernel void unset_coordinate(read_only image2d_t image, global float *data) {
    int y;
    data[ID] = read_imagef(image, clamped, (int2)(0, y)).x; //! `y` (private, 4 bytes) is used in an address
}

kernel void unset_colour(write_only image2d_t image) {
    float4 colour;
    write_imagef(image, (int2)(ID % 4, ID / 4), colour); //! uninitialized: the value of `colour`
}
