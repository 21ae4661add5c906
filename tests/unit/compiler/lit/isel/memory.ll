; Accesses extend or truncate, and add an offset of 14 bits.
; RUN: %cc %s | %plain | FileCheck %s

; CHECK-LABEL: {{^}}signed_byte:
; CHECK-NEXT: ldb r0, [r0 + 8191]
define i32 @signed_byte(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 8191
  %v = load i8, ptr %q
  %r = sext i8 %v to i32
  ret i32 %r
}

; CHECK-LABEL: {{^}}far_half_word:
; CHECK-NEXT: add r0, r0, c22
; CHECK-NEXT: ldhu r0, [r0 + 0]
define i32 @far_half_word(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 8192
  %v = load i16, ptr %q
  %r = zext i16 %v to i32
  ret i32 %r
}

; CHECK-LABEL: {{^}}store_byte:
; CHECK-NEXT: stb [r0 + 0], r1
define void @store_byte(ptr %p, i32 %a) {
  %v = trunc i32 %a to i8
  store i8 %v, ptr %p
  ret void
}

; CHECK-LABEL: {{^}}atomic_minimum:
; CHECK-NEXT: atom.minu r0, [r0], r1
define i32 @atomic_minimum(ptr %p, i32 %a) {
  %r = atomicrmw umin ptr %p, i32 %a seq_cst
  ret i32 %r
}

; CHECK-LABEL: {{^}}compare_swap:
; CHECK-NEXT: atom.cas r0, [r0], r1, r2
define i32 @compare_swap(ptr %p, i32 %a, i32 %b) {
  %pair = cmpxchg ptr %p, i32 %a, i32 %b seq_cst seq_cst
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}
