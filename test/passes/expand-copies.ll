; A copy of constant size becomes loads and stores.
; RUN: %warpcc-opt %s expand-copies | FileCheck %s

; CHECK-LABEL: ; function constant_size{{$}}
; CHECK-NOT: llvm.memcpy
; CHECK: load {{.*}} align 16
; CHECK: store {{.*}} align 16
; CHECK-NOT: llvm.memcpy
define void @constant_size(ptr %destination, ptr %source, i64 %size) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %destination, ptr align 16 %source, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: ; function variable_size{{$}}
; CHECK: call void @llvm.memcpy
define void @variable_size(ptr %destination, ptr %source, i64 %size) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %destination, ptr align 16 %source, i64 %size, i1 false)
  ret void
}
