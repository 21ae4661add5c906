; A product or a shift joins the sum that is its only use.
; RUN: %cc %s | %plain | FileCheck %s

; CHECK-LABEL: {{^}}product:
; CHECK-NEXT: mad r0, r0, r1, r2
define i32 @product(i32 %a, i32 %b, i32 %c) {
  %p = mul i32 %a, %b
  %r = add i32 %p, %c
  ret i32 %r
}

; CHECK-LABEL: {{^}}times_four:
; CHECK-NEXT: add4 r0, r0, r1
define i32 @times_four(i32 %a, i32 %b) {
  %p = shl i32 %a, 2
  %r = add i32 %p, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}times_eight:
; CHECK-NEXT: mad r0, r0, 8, r1
define i32 @times_eight(i32 %a, i32 %b) {
  %p = shl i32 %a, 3
  %r = add i32 %p, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}shared_product:
; CHECK-NEXT: mul
; CHECK-NEXT: add
define i32 @shared_product(i32 %a, i32 %b, i32 %c) {
  %p = mul i32 %a, %b
  %s = add i32 %p, %c
  %r = xor i32 %s, %p
  ret i32 %r
}
