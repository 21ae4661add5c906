// Every register holds a word of any type. HeddleRegisterInfo.cpp reserves those a kernel lacks.

foreach number = 0...63 in
def R#number : Register<"r"#number>, DwarfRegNum<[number]> {
  let Namespace = "Heddle";
  let HWEncoding = number;
}
def GPR : RegisterClass<"Heddle", [i32, f32], 32, (sequence "R%u", 0, 63)>;
