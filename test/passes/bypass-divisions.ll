; A 64-bit division gets a 32-bit fast path.
; RUN: %warpcc-opt %s bypass-divisions | FileCheck %s

; CHECK-LABEL: ; function divide_64{{$}}
; CHECK: br i1
; CHECK: udiv i32
; CHECK: udiv i64
define i64 @divide_64(i64 %dividend, i64 %divisor) {
  %quotient = udiv i64 %dividend, %divisor
  ret i64 %quotient
}

; CHECK-LABEL: ; function divide_32{{$}}
; CHECK-NOT: br i1
define i32 @divide_32(i32 %dividend, i32 %divisor) {
  %quotient = udiv i32 %dividend, %divisor
  ret i32 %quotient
}
