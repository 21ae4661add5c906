/* The program binary that heddle-cc writes and the runtime loads, and what else the two agree on.
 *
 * docs/reference/binary-format.md explains it. Every field is a little-endian word. A field marked
 * "string" is the offset of a zero-terminated string in HD_SECTION_STRINGS; offset 0 is the empty
 * string. */
#ifndef HEDDLE_BINARY_H
#define HEDDLE_BINARY_H

#include "hw/abi/uniforms.h"

#define HD_ELF_MACHINE 0x4844
#define HD_BINARY_VERSION 2

/* These five sections keep their meaning in every version, so that any binary can be recompiled. */
#define HD_SECTION_PROGRAM ".heddle.program" /* one hd_binary_program */
#define HD_SECTION_SOURCE ".heddle.source"   /* text without a terminator; empty after a link */
#define HD_SECTION_OPTIONS ".heddle.options" /* text without a terminator */
#define HD_SECTION_IR ".heddle.ir"           /* LLVM bitcode; empty for assembly */
#define HD_SECTION_IR_CRC ".heddle.ir_crc"   /* its CRC-32; LLVM trusts the bitcode it reads */

/* Every binary has these too. They are empty unless it is an executable. */
#define HD_SECTION_CODE ".text"
#define HD_SECTION_DATA ".rodata"
#define HD_SECTION_STRINGS ".heddle.strings"
#define HD_SECTION_KERNELS ".heddle.kernels"         /* hd_binary_kernel[] */
#define HD_SECTION_ARGUMENTS ".heddle.arguments"     /* hd_binary_argument[] */
#define HD_SECTION_LITERALS ".heddle.literals"       /* hd_binary_literal[] */
#define HD_SECTION_UNIFORMS ".heddle.uniforms"       /* hd_binary_uniform[] */
#define HD_SECTION_RELOCATIONS ".heddle.relocations" /* uint32_t[] */
#define HD_SECTION_LINES ".heddle.lines"             /* hd_binary_line[] */
#define HD_SECTION_FORMATS ".heddle.formats"         /* hd_binary_format[] */
#define HD_SECTION_VALUES ".heddle.values"           /* hd_binary_value[] */

/* And these, which are empty unless the program is checked. */
#define HD_SECTION_CHECKS ".heddle.checks" /* an hd_binary_checks for each kernel */
#define HD_SECTION_LABELS ".heddle.labels" /* hd_binary_label[] */

/* A kernel that was compiled with --debug has a section of this name followed by its own. It holds
 * an ELF file with DWARF, whose addresses are offsets in the kernel's code or data. */
#define HD_SECTION_DEBUG_PREFIX ".heddle.debug."

/* The name of source that came from standard input, in messages and line tables. */
#define HD_SOURCE_NAME "<source>"

/* heddle-cc's exit status. */
enum { HD_CC_SUCCESS, HD_CC_FAILURE, HD_CC_BAD_OPTIONS, HD_CC_BAD_BINARY };

/* With --dependencies, heddle-cc writes a record for each path that it looked at, in front of the
 * binary: one of these letters, the XXH3 of a file's contents in hexadecimal, the path and a zero.
 */
enum {
    HD_DEPENDENCY_ABSENT = 'a',
    HD_DEPENDENCY_FOLDER,
    HD_DEPENDENCY_FILE,
    HD_DEPENDENCY_UNREPEATABLE, /* the clock, or a pipe; the path is empty */
};
#define HD_DEPENDENCY_DIGITS 16

enum { HD_BINARY_OBJECT = 1, HD_BINARY_LIBRARY, HD_BINARY_EXECUTABLE };

/* Its kernels were compiled with the checks of hw/abi/check.h. The flag changes whenever they do,
 * so that a binary with other checks is recompiled. */
enum { HD_PROGRAM_CHECKED = 2, HD_PROGRAM_OTHER_CHECKS = 1 };

/* The features that change the compiler's code. A binary must match the device in each: with a unit
 * too many it would fault, and with one too few it would run a slow routine in the unit's place. */
#define HD_COMPILED_FEATURES                                                                       \
    (HD_FEATURE_FLOAT | HD_FEATURE_DOT_PRODUCT | HD_FEATURE_SHIFT_XOR |                            \
     HD_FEATURE_SPECIAL_FUNCTIONS | HD_FEATURE_SHUFFLE)

/* Its kernels take ranges that their groups do not divide. Above the number of dimensions, the
 * bank's word work_dim then has a field for each: by how much this group is shorter than the
 * others. */
enum { HD_PROGRAM_NON_UNIFORM = 4, HD_SHORTFALL_SHIFT = 2, HD_SHORTFALL_BITS = 9 };

/* A program with sub-group or work-group functions has these flags too, and fits only such a core.
 */
#define HD_PROGRAM_SIZED_FOR(lanes, max_group_size) ((lanes) << 8 | (max_group_size) << 16)

/* A kernel stores to this unmapped address when only some of a sub-group reach a function for all.
 */
#define HD_SUB_GROUP_FAULT 0xc5b6f000u

struct hd_binary_program {
    uint32_t version; /* HD_BINARY_VERSION; the first two fields never move */
    uint32_t kind;    /* HD_BINARY_OBJECT, _LIBRARY or _EXECUTABLE */
    uint32_t isa_version;
    uint32_t registers; /* the target's, 32 or 64 */
    uint32_t features;  /* the target's, of HD_COMPILED_FEATURES */
    uint32_t flags;     /* HD_PROGRAM_ bits; a binary with others has to be recompiled */
};

/* Elements of a table, or bytes of the code or data. */
struct hd_binary_range {
    uint32_t first;
    uint32_t count;
};

/* The alignment that a kernel's data and argument block need in the board's memory. The data
 * needs that of its section, if that is larger. */
#define HD_DATA_ALIGNMENT 128

/* What the driver may change of a launch, since the kernel cannot notice. */
enum {
    HD_FREE_ORDER = 1,  /* which work-items share a warp, and how many groups are resident */
    HD_FREE_LANES = 2,  /* it may add lanes that lie outside the range, which the guard ends */
    HD_FREE_GROUPS = 4, /* the size of a group */
    HD_FREE_ALL = 7,
};

/* A guard ends the code of a kernel with HD_FREE_LANES. It has a test each for z, y and x, at any
 * of which a launch may start, and then goes on to the entry. */
#define HD_GUARD_TEST_WORDS 2

struct hd_binary_kernel {
    uint32_t name;       /* string */
    uint32_t attributes; /* string, for CL_KERNEL_ATTRIBUTES */
    uint32_t entry;      /* byte offset in the kernel's code */
    uint32_t registers;  /* the highest register that it names, plus 1 */
    uint32_t private_bytes;
    uint32_t local_bytes;   /* its local variables, which start the local window */
    uint32_t block_bytes;   /* its argument block; 0 when all arguments are in the bank */
    uint32_t group_size[3]; /* reqd_work_group_size, or zeros */
    uint32_t freedoms;      /* HD_FREE_ bits */
    uint32_t guard;         /* byte offset in the kernel's code, with HD_FREE_LANES */
    struct hd_binary_range code;
    struct hd_binary_range data;
    struct hd_binary_range arguments;
    struct hd_binary_range literals;
    struct hd_binary_range uniforms;
    struct hd_binary_range relocations; /* offsets of data words that need the data's address */
    struct hd_binary_range lines;
    struct hd_binary_range formats;
};

/* Every kind but a value is one word. */
enum {
    HD_ARGUMENT_VALUE,    /* the bytes given to clSetKernelArg */
    HD_ARGUMENT_GLOBAL,   /* a buffer's address, or 0 */
    HD_ARGUMENT_CONSTANT, /* a buffer's address, or 0 */
    HD_ARGUMENT_LOCAL,    /* HD_WINDOW_LOCAL plus an offset past the kernel's local_bytes */
    HD_ARGUMENT_IMAGE,    /* the address of an hd_image_descriptor */
    HD_ARGUMENT_SAMPLER,  /* HD_SAMPLER_ bits */
};
enum { HD_PLACE_BANK, HD_PLACE_BLOCK };
enum { HD_ACCESS_NONE, HD_ACCESS_READ_ONLY, HD_ACCESS_WRITE_ONLY, HD_ACCESS_READ_WRITE };
enum { HD_QUALIFIER_CONST = 1, HD_QUALIFIER_RESTRICT = 2, HD_QUALIFIER_VOLATILE = 4 };

struct hd_binary_argument {
    uint32_t name;      /* string */
    uint32_t type_name; /* string, such as "float4*" or "image2d_t" */
    uint32_t kind;      /* HD_ARGUMENT_ */
    uint32_t size;
    uint32_t alignment;  /* of a value, or of the memory behind a pointer */
    uint32_t place;      /* HD_PLACE_ */
    uint32_t offset;     /* in bytes from c0 or from the block's start; a multiple of 4 */
    uint32_t access;     /* HD_ACCESS_ */
    uint32_t qualifiers; /* HD_QUALIFIER_ bits */
};

struct hd_binary_literal {
    uint32_t word; /* its place in the constant bank */
    uint32_t value;
    uint32_t is_address; /* 1: add the address of the kernel's data */
};

/* A row holds from its pc to the next row's. A kernel's rows are sorted by pc. */
struct hd_binary_line {
    uint32_t pc;
    uint32_t function; /* string */
    uint32_t file;     /* string */
    uint32_t line;     /* 0 where there is no source, as in a built-in function */
    uint32_t column;
};

struct hd_binary_checks {
    uint32_t granule; /* bytes of local memory for each hd_check_cell; 0 if it uses none */
    struct hd_binary_range labels;
};

enum { HD_LABEL_SITE, HD_LABEL_PRIVATE, HD_LABEL_LOCAL, HD_LABEL_CONSTANT };

/* What a checked kernel's reports name by number: a place in the source, or a variable. */
struct hd_binary_label {
    uint32_t kind; /* HD_LABEL_ */
    uint32_t name; /* string: a site's file, or a variable's name */
    uint32_t line;
    uint32_t column;
    uint32_t size; /* of a variable */
};

/* As a format's text: the record's second word is the text's address in the kernel's data. */
#define HD_FORMAT_IN_DATA 0xffffffffu

/* One printf call. A record's first word counts from the kernel's first format. */
struct hd_binary_format {
    uint32_t text; /* string, or HD_FORMAT_IN_DATA */
    struct hd_binary_range values;
};

/* The pointer of a valid %s is an address in the kernel's data. */
enum { HD_VALUE_INTEGER, HD_VALUE_FLOAT, HD_VALUE_POINTER };

/* One argument of printf. An element takes one word, extended with zeros, or two (low first). */
struct hd_binary_value {
    uint32_t kind;          /* HD_VALUE_ */
    uint32_t element_bytes; /* 1, 2, 4 or 8 */
    uint32_t elements;      /* 1 for a scalar */
};

/* Pixel (x, y, z) is at data + x * pixel_bytes + y * row_pitch + z * slice_pitch. The layer of any
 * array, 1D ones too, counts as z. Sizes that an image does not have are 1. */
struct hd_image_descriptor {
    uint32_t data;
    uint32_t width;
    uint32_t height;
    uint32_t depth; /* or the number of layers */
    uint32_t pixel_bytes;
    uint32_t row_pitch;
    uint32_t slice_pitch;
    uint32_t channel_order; /* cl_channel_order */
    uint32_t channel_type;  /* cl_channel_type */
};

/* The formats that kernels can read and write: every order with every type, and BGRA with
 * UNORM_INT8. The runtime puts CL_ in front of each name. */
#define HD_IMAGE_ORDERS(X) X(R) X(RG) X(RGBA)
#define HD_IMAGE_TYPES(X)                                                                          \
    X(UNORM_INT8)                                                                                  \
    X(UNORM_INT16)                                                                                 \
    X(SNORM_INT8)                                                                                  \
    X(SNORM_INT16)                                                                                 \
    X(SIGNED_INT8)                                                                                 \
    X(SIGNED_INT16)                                                                                \
    X(SIGNED_INT32)                                                                                \
    X(UNSIGNED_INT8)                                                                               \
    X(UNSIGNED_INT16)                                                                              \
    X(UNSIGNED_INT32)                                                                              \
    X(HALF_FLOAT)                                                                                  \
    X(FLOAT)

/* The values of OpenCL C's CLK_ constants in Clang. */
enum {
    HD_SAMPLER_NORMALIZED = 1,
    HD_SAMPLER_ADDRESS_NONE = 0,
    HD_SAMPLER_CLAMP_TO_EDGE = 2,
    HD_SAMPLER_CLAMP = 4,
    HD_SAMPLER_REPEAT = 6,
    HD_SAMPLER_MIRRORED_REPEAT = 8,
    HD_SAMPLER_ADDRESS_MASK = 14,
    HD_SAMPLER_NEAREST = 0x10,
    HD_SAMPLER_LINEAR = 0x20,
};

/* What the language has on every device, as X(name). */
#define HD_OPENCL_EXTENSIONS(X)                                                                    \
    X(cl_khr_byte_addressable_store)                                                               \
    X(cl_khr_global_int32_base_atomics)                                                            \
    X(cl_khr_global_int32_extended_atomics)                                                        \
    X(cl_khr_local_int32_base_atomics)                                                             \
    X(cl_khr_local_int32_extended_atomics)
#define HD_OPENCL_FEATURES(X) X(__opencl_c_int64)

/* Those of cl_khr_integer_dot_product, which every device has too. Clang knows them only as macros.
 */
#define HD_OPENCL_DOT_FEATURES(X)                                                                  \
    X(__opencl_c_integer_dot_product_input_4x8bit)                                                 \
    X(__opencl_c_integer_dot_product_input_4x8bit_packed)

/* And from OpenCL C 2.0 on. */
#define HD_OPENCL_2_EXTENSIONS(X)                                                                  \
    X(cl_ext_cxx_for_opencl)                                                                       \
    X(cl_khr_subgroups)                                                                            \
    X(cl_khr_subgroup_ballot)                                                                      \
    X(cl_khr_subgroup_non_uniform_vote)                                                            \
    X(cl_khr_subgroup_shuffle)                                                                     \
    X(cl_khr_subgroup_shuffle_relative)
#define HD_OPENCL_2_FEATURES(X)                                                                    \
    X(__opencl_c_atomic_order_acq_rel)                                                             \
    X(__opencl_c_atomic_order_seq_cst)                                                             \
    X(__opencl_c_atomic_scope_device)                                                              \
    X(__opencl_c_generic_address_space)                                                            \
    X(__opencl_c_subgroups)                                                                        \
    X(__opencl_c_work_group_collective_functions)

/* The full profile takes these for granted. */
#define HD_OPENCL_EMBEDDED_EXTENSIONS(X) X(cles_khr_int64)

/* With doubles. */
#define HD_OPENCL_DOUBLE_EXTENSIONS(X) X(cl_khr_fp64)
#define HD_OPENCL_DOUBLE_FEATURES(X) X(__opencl_c_fp64)

/* What a device with images adds. A device has images when it has an FPU. */
#define HD_OPENCL_IMAGE_EXTENSIONS(X) X(cl_khr_3d_image_writes)
#define HD_OPENCL_IMAGE_FEATURES(X) X(__opencl_c_images) X(__opencl_c_3d_image_writes)

#endif
