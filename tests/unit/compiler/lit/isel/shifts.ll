; Shifts read five bits of their amount, so a mask that keeps those is dropped.
; RUN: %cc %s | %plain | FileCheck %s

; CHECK-LABEL: {{^}}masked:
; CHECK-NEXT: shl r0, r0, r1
define i32 @masked(i32 %a, i32 %b) {
  %n = and i32 %b, 31
  %r = shl i32 %a, %n
  ret i32 %r
}

; CHECK-LABEL: {{^}}narrower_mask:
; CHECK: and r1, r1, 15
; CHECK-NEXT: sra r0, r0, r1
define i32 @narrower_mask(i32 %a, i32 %b) {
  %n = and i32 %b, 15
  %r = ashr i32 %a, %n
  ret i32 %r
}

; CHECK-LABEL: {{^}}rotate:
; CHECK-NEXT: rol r0, r0, r1
define i32 @rotate(i32 %a, i32 %b) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %b)
  ret i32 %r
}
