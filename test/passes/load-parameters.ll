; The fields of a byval parameter are loaded on entry, unless the kernel writes to it.
; RUN: %warpcc-opt %s load-parameters | FileCheck %s

; CHECK-LABEL: ; function read_only{{$}}
; CHECK-NOT: alloca
; CHECK: load i32
; CHECK: br i1
define ptx_kernel void @read_only(ptr byval({ i32, i32 }) align 4 %record, ptr %output, i1 %condition) {
entry:
  br i1 %condition, label %body, label %exit
body:
  %field = load i32, ptr %record
  store i32 %field, ptr %output
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: ; function written{{$}}
; CHECK: alloca { i32, i32 }
; CHECK: llvm.memcpy
define ptx_kernel void @written(ptr byval({ i32, i32 }) align 4 %record) {
  store i32 1, ptr %record
  ret void
}
