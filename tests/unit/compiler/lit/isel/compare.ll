; A comparison gives a word, chooses a value, or is part of a branch.
; RUN: %cc %s | %plain | FileCheck %s

; CHECK-LABEL: {{^}}below:
; CHECK-NEXT: sltu r0, r0, r1
define i32 @below(i32 %a, i32 %b) {
  %t = icmp ult i32 %a, %b
  %r = zext i1 %t to i32
  ret i32 %r
}

; CHECK-LABEL: {{^}}choose_if_zero:
; CHECK-NEXT: sel r0, r1, r0, r2
define i32 @choose_if_zero(i32 %a, i32 %b, i32 %c) {
  %t = icmp eq i32 %c, 0
  %r = select i1 %t, i32 %a, i32 %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}branch:
; CHECK-NEXT: bge r0, r1, [[END:.L.*]]
; CHECK-NEXT: stw
; CHECK-NEXT: [[END]]:
define void @branch(i32 %a, i32 %b, ptr %p) {
  %t = icmp slt i32 %a, %b
  br i1 %t, label %then, label %end
then:
  store i32 %a, ptr %p
  br label %end
end:
  ret void
}
