; Integer operations are one instruction each.
; RUN: %cc %s | %plain | FileCheck %s

; CHECK-LABEL: {{^}}add:
; CHECK: add r0, r0, r1
; CHECK-NEXT: jr r30
define i32 @add(i32 %a, i32 %b) {
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}sub:
; CHECK: sub r0, r0, r1
; CHECK-NEXT: jr r30
define i32 @sub(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}xor:
; CHECK: xor r0, r0, r1
; CHECK-NEXT: jr r30
define i32 @xor(i32 %a, i32 %b) {
  %r = xor i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}mul:
; CHECK: mul r0, r0, r1
; CHECK-NEXT: jr r30
define i32 @mul(i32 %a, i32 %b) {
  %r = mul i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}smin:
; CHECK: min r0, r0, r1
define i32 @smin(i32 %a, i32 %b) {
  %r = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  ret i32 %r
}

; CHECK-LABEL: {{^}}umax:
; CHECK: maxu r0, r0, r1
define i32 @umax(i32 %a, i32 %b) {
  %r = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  ret i32 %r
}

; CHECK-LABEL: {{^}}high_word:
; CHECK: mulhu r0, r0, r1
; CHECK-NEXT: jr r30
define i32 @high_word(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %p = mul i64 %x, %y
  %h = lshr i64 %p, 32
  %r = trunc i64 %h to i32
  ret i32 %r
}

; CHECK-LABEL: {{^}}divide_by_constant:
; CHECK: mulhu r0, r0, c22
; CHECK-NEXT: shr r0, r0, 2
define i32 @divide_by_constant(i32 %a) {
  %r = udiv i32 %a, 5
  ret i32 %r
}
