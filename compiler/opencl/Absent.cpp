// The names of what OpenCL has and Heddle lacks, so that an error can say which feature it is.
#include "compiler/opencl/OpenCL.h"
#include "llvm/Support/Regex.h"

using namespace heddle;

namespace {

struct Feature {
    const char *Names, *Title, *Cure;
};

// Some of the names are those that Clang calls, or has in its mangled types.
constexpr Feature Absent[] = {
    {"(.*_)?pipe(_[24]|_(num|max)_packets.*)?|reserve_id_t|is_valid_reserve_id",
     "pipes (__opencl_c_pipes)", "pass the data in a buffer"},
    {"(__)?enqueue_(kernel|marker).*|(__)?get_kernel_.*|get_default_queue|queue_t|clk_event_t|"
     "ndrange_(t|[123]D)|(retain|release|create_user|is_valid)_event|CLK_ENQUEUE_.*",
     "device-side enqueue (__opencl_c_device_enqueue)", "launch from the host"},
    {"read_write|ocl_image.*_rw", "read-write images (__opencl_c_read_write_images)",
     "read one image and write another"},
    {"(ocl_)?image2d_(array_)?(msaa|depth).*", "depth or multi-sample images (cl_khr_depth_images)",
     "use an image of CL_R"},
    {"atomic_(u?long|double)",
     "atomics on other types than int and uint (cl_khr_int64_base_atomics, cl_ext_float_atomics)",
     "use a loop around atomic_cmpxchg on a word"},
    {"(as_|convert_)?half[0-9]*(_rt.)?", "arithmetic on half (cl_khr_fp16)",
     "compute in float, with vload_half and vstore_half"},
    {"sub_group_non_uniform_(reduce|scan)_.*",
     "non-uniform reductions (cl_khr_subgroup_non_uniform_arithmetic)",
     "call sub_group_reduce or sub_group_scan from the whole sub-group"},
    {"sub_group_clustered_reduce_.*", "clustered reductions (cl_khr_subgroup_clustered_reduce)",
     "use sub_group_shuffle_xor"},
    {"sub_group_(clustered_)?rotate", "rotations (cl_khr_subgroup_rotate)",
     "use sub_group_shuffle"},
    {"intel_sub_group_.*", "Intel's sub-groups (cl_intel_subgroups)",
     "use those of cl_khr_subgroups"},
    {"global variable", "program-scope variables (__opencl_c_program_scope_global_variables)",
     "declare it constant, or keep it in a buffer"},
};

} // namespace

std::string heddle::explainAbsence(StringRef Name) {
    for (const Feature &F : Absent)
        if (Regex(("^(" + Twine(F.Names) + ")$").str()).match(Name))
            return ("this needs " + Twine(F.Title) + ", which Heddle does not have; " + F.Cure)
                .str();
    return "";
}
