/* The distance in kilometres from one point on Earth to each place. */
typedef struct {
    float latitude, longitude;
} Place;

__kernel void haversine(__global const Place *places, __global float *distance, float latitude,
                        float longitude, int count) {
    int i = get_global_id(0);
    if (i >= count)
        return;
    float from = radians(latitude), to = radians(places[i].latitude);
    float north = sin((to - from) / 2);
    float east = sin(radians(places[i].longitude - longitude) / 2);
    float a = north * north + cos(from) * cos(to) * east * east;
    distance[i] = 2 * 6371.0f * atan2(sqrt(a), sqrt(1 - a));
}
