; A load is prefetched for a later block only if its address depends on the block index.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:prefetch-ahead | FileCheck %s

; CHECK-LABEL: ; function address_from_block{{$}}
; CHECK: prefetch-ahead fired
; CHECK: prefetch
define ptx_kernel void @address_from_block(ptr %output, ptr %input, i32 %count) {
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

; CHECK-LABEL: ; function address_from_thread{{$}}
; CHECK: prefetch-ahead declined
define ptx_kernel void @address_from_thread(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %source = getelementptr inbounds i32, ptr %input, i32 %thread
  %value = load i32, ptr %source, align 4
  %destination = getelementptr inbounds i32, ptr %output, i32 %index
  store i32 %value, ptr %destination, align 4
  ret void
}
