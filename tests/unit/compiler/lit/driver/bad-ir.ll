; RUN: split-file --leading-lines %s %t
; RUN: not %cc %t/syntax.ll 2>&1 | FileCheck %s --check-prefix=SYNTAX
; RUN: not %cc %t/invalid.ll 2>&1 | FileCheck %s --check-prefix=INVALID
; RUN: not %cc %t/pointer.ll 2>&1 | FileCheck %s --check-prefix=POINTER
; RUN: not heddle-cc %t/pointer.ll -o %t.elf 2>&1 | FileCheck %s --check-prefix=BINARY

;--- syntax.ll
; SYNTAX: syntax.ll:[[@LINE+1]]:{{.*}} error: expected instruction opcode
define void @f() { return }

;--- invalid.ll
; INVALID: invalid.ll: error: the IR is invalid: Only PHI nodes may reference their own value
define i32 @f() {
  %a = add i32 %a, 1
  ret i32 %a
}

;--- pointer.ll
; POINTER: in 'f': error: Heddle has no function pointers
; BINARY: error: there is no kernel; define one with 'spir_kernel'
define void @f(ptr %p) {
  call void %p()
  ret void
}
