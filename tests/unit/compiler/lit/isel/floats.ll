; With an FPU these are instructions, and without one they are calls to helpers.
; RUN: %cc %s | %plain | FileCheck %s
; RUN: %cc %s --board icebreaker | %plain | FileCheck %s --check-prefix=SOFT \
; RUN:   --implicit-check-not="{{^ +f[a-z]+ }}"

; CHECK-LABEL: {{^}}sum:
; CHECK-NEXT: fadd r0, r0, r1
; SOFT-LABEL: {{^}}sum:
; SOFT: call r30, __heddle_fadd
define float @sum(float %a, float %b) {
  %r = fadd float %a, %b
  ret float %r
}

; CHECK-LABEL: {{^}}fused_difference:
; CHECK-NEXT: fms r0, r0, r1, r2
define float @fused_difference(float %a, float %b, float %c) {
  %n = fneg float %c
  %r = call float @llvm.fma.f32(float %a, float %b, float %n)
  ret float %r
}

; CHECK-LABEL: {{^}}magnitude:
; CHECK-NEXT: and r0, r0, c22
define float @magnitude(float %a) {
  %r = call float @llvm.fabs.f32(float %a)
  ret float %r
}

; CHECK-LABEL: {{^}}unordered_or_less:
; CHECK-NEXT: fult r0, r0, r1
define i32 @unordered_or_less(float %a, float %b) {
  %t = fcmp ult float %a, %b
  %r = zext i1 %t to i32
  ret i32 %r
}

; CHECK-LABEL: {{^}}to_integer:
; CHECK-NEXT: ftoi r0, r0
define i32 @to_integer(float %a) {
  %r = fptosi float %a to i32
  ret i32 %r
}
