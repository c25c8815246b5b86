; The pointer parameters of a kernel are global. Those of a device function may be in any space.
; RUN: %warpcc-opt %s assume-global | FileCheck %s

; CHECK-LABEL: ; function kernel{{$}}
; CHECK: addrspacecast ptr %output to ptr addrspace(1)
define ptx_kernel void @kernel(ptr %output) {
  store i32 1, ptr %output
  ret void
}

; CHECK-LABEL: ; function device_function{{$}}
; CHECK-NOT: addrspacecast
define void @device_function(ptr %output) {
  store i32 1, ptr %output
  ret void
}
