; A local variable gets the largest alignment, up to 16, that divides its size.
; RUN: %warpcc-opt %s align-objects | FileCheck %s

; CHECK-LABEL: ; function local_array{{$}}
; CHECK: alloca [8 x float], align 16
define void @local_array() {
  %array = alloca [8 x float], align 4
  ret void
}

; CHECK-LABEL: ; function local_scalar{{$}}
; CHECK: alloca float, align 4
define void @local_scalar() {
  %scalar = alloca float, align 4
  ret void
}
