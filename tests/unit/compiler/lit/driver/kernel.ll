; A kernel in IR is built like one in OpenCL C, from text, bitcode, standard input or its binary.
; RUN: %cc %s | %plain | FileCheck %s
; RUN: %cc -x ir - < %s | %plain | FileCheck %s
; RUN: llvm-as %s -o %t.bc && %cc %t.bc | %plain | FileCheck %s
; RUN: heddle-cc %s -o %t.elf && %cc %t.elf --board icebreaker | %plain | FileCheck %s

; What --print-ir shows can be compiled again.
; RUN: %cc %s --print-ir -o %t.s 2> %t.ll && %cc %t.ll | %plain | FileCheck %s --check-prefix=CODE
; RUN: %plain %t.s | FileCheck %s --check-prefix=CODE

declare i32 @_Z13get_global_idj(i32)

; CHECK: .argument "", global,
; CHECK-NEXT: .argument "", value,
; CODE: {{^}}scale:
; CODE-NEXT: lid.x [[ID:r[0-9]+]], c3
; CODE-NEXT: ldx {{r[0-9]+}}, [c22 + [[ID]] * 4]
; CODE-NEXT: mul {{.*}}, c23
; CODE-NEXT: stx
; CODE-NEXT: exit
define spir_kernel void @scale(ptr addrspace(1) %data, i32 %factor) {
  %id = call i32 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %old = load i32, ptr addrspace(1) %at
  %new = mul i32 %old, %factor
  store i32 %new, ptr addrspace(1) %at
  ret void
}
