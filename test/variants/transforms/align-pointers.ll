; Alignment is assumed only if it lets adjacent accesses merge.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:align-pointers | FileCheck %s

; CHECK-LABEL: ; function even_stride{{$}}
; CHECK: align-pointers fired
; CHECK: ; unless {{.*}}align
define ptx_kernel void @even_stride(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %first_index = mul nsw i32 %index, 2
  %first = getelementptr inbounds i32, ptr %output, i32 %first_index
  store i32 1, ptr %first, align 4
  %second = getelementptr inbounds i8, ptr %first, i64 4
  store i32 2, ptr %second, align 4
  ret void
}

; CHECK-LABEL: ; function odd_stride{{$}}
; CHECK: align-pointers declined
define ptx_kernel void @odd_stride(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %first_index = mul nsw i32 %index, 3
  %first = getelementptr inbounds i32, ptr %output, i32 %first_index
  store i32 1, ptr %first, align 4
  %second = getelementptr inbounds i8, ptr %first, i64 4
  store i32 2, ptr %second, align 4
  ret void
}
