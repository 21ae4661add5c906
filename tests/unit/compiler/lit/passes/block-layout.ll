; A loop becomes one piece with one backward branch, and its exit follows it.
; RUN: %cc %s | %plain | FileCheck %s --check-prefixes=CHECK,ON
; RUN: %cc %s -mllvm -heddle-enable-block-layout=false | %plain \
; RUN:   | FileCheck %s --check-prefixes=CHECK,OFF

; CHECK-LABEL: {{^}}two_latches:
; CHECK: [[HEAD:.L[^:]*]]:
; ON-NOT: [[HEAD]]
; ON: stw
; ON-NEXT: .L{{.*}}:
; ON-NEXT: jmp [[HEAD]]
; OFF: beq {{.*}}, 2, [[HEAD]]
; OFF: stw
; OFF-NEXT: jmp [[HEAD]]
; CHECK: stb
define void @two_latches(ptr %p) {
entry:
  store volatile i16 0, ptr %p
  br label %head
head:
  %a = load volatile i32, ptr %p
  %done = icmp eq i32 %a, 1
  br i1 %done, label %exit, label %test
exit:
  store volatile i8 0, ptr %p
  ret void
test:
  %b = load volatile i32, ptr %p
  %again = icmp eq i32 %b, 2
  br i1 %again, label %head, label %rest
rest:
  store volatile i32 %b, ptr %p
  br label %head
}

; Lanes that skip the side block would otherwise run ahead through the join.
; CHECK-LABEL: {{^}}join_comes_last:
; ON: sth
; CHECK: stb
; OFF: sth
define void @join_comes_last(ptr %p, i32 %a) {
entry:
  %is_one = icmp eq i32 %a, 1
  br i1 %is_one, label %side, label %other
other:
  store volatile i32 %a, ptr %p
  br label %join
join:
  store volatile i8 0, ptr %p
  %more = icmp eq i32 %a, 2
  br i1 %more, label %last, label %end
side:
  store volatile i16 0, ptr %p
  br label %join
last:
  store volatile i32 0, ptr %p
  br label %end
end:
  ret void
}
