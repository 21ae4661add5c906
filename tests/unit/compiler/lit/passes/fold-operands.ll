; Constants and words of the constant bank move into the instructions that use them.
; RUN: %cc %s | %plain | FileCheck %s --check-prefixes=CHECK,ON
; RUN: %cc %s -mllvm -heddle-enable-fold-operands=false | %plain \
; RUN:   | FileCheck %s --check-prefixes=CHECK,OFF

declare i32 @llvm.heddle.global_id.0()

; CHECK-LABEL: {{^}}small:
; ON-NEXT: rsub r0, r0, 7
; OFF-NEXT: li r1, 7
; OFF-NEXT: sub r0, r1, r0
define i32 @small(i32 %a) {
  %r = sub i32 7, %a
  ret i32 %r
}

; CHECK-LABEL: {{^}}immediate:
; ON-NEXT: addi r0, r0, 5000
; OFF-NEXT: li r1, 5000
; OFF-NEXT: add r0, r0, r1
define i32 @immediate(i32 %a) {
  %r = add i32 %a, 5000
  ret i32 %r
}

; CHECK-LABEL: {{^}}literal:
; ON-NEXT: xor r0, r0, c22
; OFF-NEXT: lui r1,
; OFF-NEXT: ori r1, r1,
; OFF-NEXT: xor r0, r0, r1
define i32 @literal(i32 %a) {
  %r = xor i32 %a, 305419896
  ret i32 %r
}

; CHECK-LABEL: {{^}}indexed:
; ON-NEXT: ldx r0, [r0 + r1 * 4]
; OFF-NEXT: add4 r0, r1, r0
; OFF-NEXT: ldw r0, [r0 + 0]
define i32 @indexed(ptr %p, i32 %i) {
  %q = getelementptr i32, ptr %p, i32 %i
  %r = load i32, ptr %q
  ret i32 %r
}

; CHECK-LABEL: {{^}}global_id:
; ON-NEXT: lid.x r0, c3
; OFF-DAG: mov {{r[0-9]+}}, c3
; OFF-DAG: lid.x {{r[0-9]+}}, 0
; OFF: add r0,
define i32 @global_id() {
  %r = call i32 @llvm.heddle.global_id.0()
  ret i32 %r
}

; CHECK-LABEL: {{^}}frame_address:
; CHECK-NEXT: lui r0, -524288
define ptr @frame_address() {
  %object = alloca i32
  ret ptr %object
}
