; A kernel is a function of its global index only if it uses threadIdx in no other way.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:coordinates | FileCheck %s

; CHECK-LABEL: ; function global_index{{$}}
; CHECK: coordinates fired
define ptx_kernel void @global_index(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %source = getelementptr inbounds i32, ptr %input, i32 %index
  %value = load i32, ptr %source, align 4
  %destination = getelementptr inbounds i32, ptr %output, i32 %index
  store i32 %value, ptr %destination, align 4
  ret void
}

; CHECK-LABEL: ; function thread_index{{$}}
; CHECK: coordinates declined
define ptx_kernel void @thread_index(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %source = getelementptr inbounds i32, ptr %input, i32 %index
  %value = load i32, ptr %source, align 4
  %destination = getelementptr inbounds i32, ptr %output, i32 %index
  store i32 %thread, ptr %destination, align 4
  ret void
}
