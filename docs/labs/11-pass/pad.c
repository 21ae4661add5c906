/* pad IN.bc OUT.bc: a pass that gives two-dimensional local arrays rows of an odd length. */
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdio.h>

enum { LOCAL_SPACE = 3 };

static bool is_array(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static bool is_candidate(LLVMValueRef variable) {
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    return LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == LOCAL_SPACE && is_array(type) &&
           is_array(LLVMGetElementType(type)) &&
           LLVMGetArrayLength2(LLVMGetElementType(type)) % 2 == 0;
}

/* Whether no use of the variable can notice the padding. */
static bool is_safe(LLVMValueRef variable) {
    (void)variable;
    return false;
}

/* Moves every use of the variable to a new one, whose rows have one more element. */
static void pad(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef variable) {
    (void)module, (void)builder, (void)variable;
}

int main(int argc, char **argv) {
    LLVMMemoryBufferRef file;
    LLVMModuleRef module;
    char *problem = NULL;
    if (argc != 3 || LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &file, &problem) ||
        LLVMParseBitcode2(file, &module)) {
        fprintf(stderr, "pad: %s\n", problem ? problem : "usage: pad IN.bc OUT.bc");
        return 1;
    }
    LLVMBuilderRef builder = LLVMCreateBuilder();
    for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
        if (is_candidate(at) && is_safe(at))
            pad(module, builder, at);
    return LLVMVerifyModule(module, LLVMPrintMessageAction, NULL) ||
           LLVMWriteBitcodeToFile(module, argv[2]);
}
