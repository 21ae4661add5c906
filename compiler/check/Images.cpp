// The checks of image functions: the channel type, the coordinates, and unset pixels.
#include "compiler/check/Check.h"

using namespace heddle;

/// The image's type is in the mangled name, such as _Z11read_imagef20ocl_image2d_array_ro.
void Checker::checkImageCall(CallInst &Call) {
    auto [Name, Shape] = Call.getCalledFunction()->getName().split("ocl_image");
    bool Writes = Name.contains("write_image");
    if (!Writes && !Name.contains("read_image"))
        return;
    IRBuilder<> B(&Call);
    Value *Object = From.of(Call.getArgOperand(0)).Object;
    Value *Image = addressOf(B, Call.getArgOperand(0));
    Value *Place = Names.place(Call, Writes ? HD_CHECK_WRITE : HD_CHECK_READ);
    callCheck(B, "image",
              {Place, Object, Image,
               B.getInt32(Name.contains("_imageui")  ? HD_PIXELS_UNSIGNED
                          : Name.contains("_imagei") ? HD_PIXELS_SIGNED
                                                     : HD_PIXELS_FLOAT)});

    bool HasSampler = Call.getArgOperand(1)->getType()->isPointerTy();
    Value *Sampler = HasSampler ? addressOf(B, Call.getArgOperand(1)) : B.getInt32(0);
    Value *At = Call.getArgOperand(1 + HasSampler);
    unsigned Dimensions = Shape[0] - '0';
    for (unsigned Axis = 0; Axis < Dimensions + Shape.substr(2).starts_with("_array"); ++Axis) {
        auto Along = [&](Value *V) {
            return V->getType()->isVectorTy() ? B.CreateExtractElement(V, Axis) : V;
        };
        checkUse(Call, Along(Unset.of(At)), HD_CHECK_UNSET_ADDRESS);
        // A read clamps the layer of an array.
        if (Writes || Axis < Dimensions)
            callCheck(B, At->getType()->isFPOrFPVectorTy() ? "point" : "pixel",
                      {Place, Object, Image, Sampler, B.getInt32(Axis),
                       B.getInt32(Axis == Dimensions), Along(At)});
    }
    if (Writes) {
        checkUse(Call, Taints::ofAll(B, Unset.of(Call.getArgOperand(2))), HD_CHECK_UNSET_STORE);
        return;
    }
    B.SetInsertPoint(Call.getNextNode());
    Unset.set(&Call, B.CreateVectorSplat(cast<FixedVectorType>(Call.getType())->getNumElements(),
                                         callCheck(B, "image_taint", Place, B.getInt32Ty())));
}

void heddle::watchPixels(Module &M) {
    SetVector<Function *> Reached;
    for (Function &F : M)
        if (isImageFunction(F) && !F.getName().contains("get_image"))
            for (Function *Callee : calleesFirst(F))
                Reached.insert(Callee);
    for (Function *F : Reached) {
        allowEffects(*F);
        for (Instruction &I : instructions(*F))
            for (const Access &A : accessesOf(I))
                if (A.space() == GlobalSpace) {
                    IRBuilder<> B(&I);
                    callCheck(B, A.Kind == HD_CHECK_READ ? "channel_read" : "channel_write",
                              {addressOf(B, A.Pointer), A.Bytes});
                }
    }
}
