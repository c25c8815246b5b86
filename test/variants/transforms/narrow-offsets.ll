; Offset arithmetic is marked as not wrapping only if the guard can bound it.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:narrow-offsets | FileCheck %s

; CHECK-LABEL: ; function parameter_offset{{$}}
; CHECK: narrow-offsets fired
; CHECK: %offset = add {{.*}}nsw
define ptx_kernel void @parameter_offset(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %loaded = load i32, ptr %input
  %offset = add i32 %index, %count
  %wide = zext i32 %offset to i64
  %destination = getelementptr inbounds i32, ptr %output, i64 %wide
  store i32 1, ptr %destination
  ret void
}

; CHECK-LABEL: ; function loaded_offset{{$}}
; CHECK: narrow-offsets declined
define ptx_kernel void @loaded_offset(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %loaded = load i32, ptr %input
  %offset = add i32 %index, %loaded
  %wide = zext i32 %offset to i64
  %destination = getelementptr inbounds i32, ptr %output, i64 %wide
  store i32 1, ptr %destination
  ret void
}
