; Heddle's own operations. A function without arguments or result is a kernel's entry.
; RUN: %cc %s | %plain | FileCheck %s

declare i32 @llvm.heddle.local_id.1()
declare i32 @llvm.heddle.bank.23()
declare void @llvm.heddle.barrier.0()
declare void @llvm.heddle.print.0(i32)
declare void @llvm.heddle.print_end.0(i32)

; CHECK-LABEL: {{^}}entry:
; CHECK-DAG: lid.y [[ID:r[0-9]+]], 0
; CHECK-DAG: mov [[WORD:r[0-9]+]], c23
; CHECK-DAG: xor [[MIXED:r[0-9]+]], [[WORD]], c24
; CHECK-DAG: bar
; CHECK-DAG: prt [[ID]]
; CHECK: prt.end [[MIXED]]
; CHECK-NEXT: exit
define void @entry() {
  %id = call i32 @llvm.heddle.local_id.1()
  %word = call i32 @llvm.heddle.bank.23()
  %mixed = xor i32 %word, 305419896
  call void @llvm.heddle.barrier.0()
  call void @llvm.heddle.print.0(i32 %id)
  call void @llvm.heddle.print_end.0(i32 %mixed)
  ret void
}
