// The pull of n bodies, each a position and a mass, on each of the points.
kernel void nbody(global const float4 *bodies, global const float4 *points, global float4 *pulls,
                  uint n) {
    local float4 tile[GROUP];
    float3 here = points[get_global_id(0)].xyz, pull = 0;
    for (uint start = 0; start < n; start += GROUP) {
        tile[get_local_id(0)] = bodies[start + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < GROUP; i++) {
            float3 d = tile[i].xyz - here;
            float inverse = native_rsqrt(d.x * d.x + (d.y * d.y + (d.z * d.z + 0.01f)));
            pull += d * (tile[i].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    pulls[get_global_id(0)] = (float4)(pull, 0);
}
