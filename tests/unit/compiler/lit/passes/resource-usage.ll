; A caller keeps values in the registers that its callee leaves alone, and saves none.
; RUN: %cc %s | %plain | FileCheck %s

define internal i32 @twice(i32 %a) {
  %r = add i32 %a, %a
  ret i32 %r
}

; CHECK-LABEL: {{^}}caller:
; CHECK-NEXT: mov [[BACK:r[0-9]+]], r30
; CHECK-NEXT: call r30, twice
; CHECK-NEXT: sub r0, r0, r1
; CHECK-NEXT: jr [[BACK]]
define i32 @caller(i32 %a, i32 %b) {
  %t = call i32 @twice(i32 %a)
  %r = sub i32 %t, %b
  ret i32 %r
}
