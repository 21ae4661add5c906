// The Heddle target. Its instructions are generated from hw/isa.ini.
include "llvm/Target/Target.td"
include "heddle_isa.td"

def FeatureFPU : SubtargetFeature<"fpu", "HasFPU", "true", "Float instructions">;
def FeatureWide : SubtargetFeature<"wide", "IsWide", "true", "Registers r32 to r63">;
def : ProcessorModel<"generic", NoSchedModel, []>;

foreach number = 0...63 in
def R#number : Register<"r"#number> {
  let Namespace = "Heddle";
  let HWEncoding = number;
}
def GPR : RegisterClass<"Heddle", [i32, f32], 32, (sequence "R%u", 0, 63)>;

include "Formats.td"
#define HEDDLE_INSTRUCTIONS
include "heddle_isa.td"
include "Patterns.td"

def HeddleInstrInfo : InstrInfo {
  let guessInstructionProperties = false;
}
def Heddle : Target {
  let InstructionSet = HeddleInstrInfo;
  let AllowRegisterRenaming = true;
}
