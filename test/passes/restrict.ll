; A kernel's noalias parameters become alias scopes. A function with no barrier keeps noalias.
; RUN: %warpcc-opt %s weaken-restrict lower-restrict | FileCheck %s

; CHECK-LABEL: ; function kernel{{$}}
; CHECK-NOT: ptr noalias
; CHECK: load i32, {{.*}} !invariant.load
define ptx_kernel void @kernel(ptr noalias %output, ptr noalias %input) {
  %value = load i32, ptr %input
  store i32 %value, ptr %output
  ret void
}

; CHECK-LABEL: ; function device_function{{$}}
; CHECK: (ptr noalias %output, ptr noalias %input)
; CHECK-NOT: !invariant.load
define void @device_function(ptr noalias %output, ptr noalias %input) {
  %value = load i32, ptr %input
  store i32 %value, ptr %output
  ret void
}
