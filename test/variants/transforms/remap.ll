; Threads are coarsened only if they have no local memory.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:coordinates variant:remap | FileCheck %s

; CHECK-LABEL: ; function registers_only{{$}}
; CHECK: remap fired
; CHECK: store i32
; CHECK: store i32
define ptx_kernel void @registers_only(ptr %output, ptr %input, i32 %count) {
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

; CHECK-LABEL: ; function local_variable{{$}}
; CHECK: remap declined
define ptx_kernel void @local_variable(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %local = alloca i32
  store volatile i32 %index, ptr %local
  %source = getelementptr inbounds i32, ptr %input, i32 %index
  %value = load i32, ptr %source, align 4
  %destination = getelementptr inbounds i32, ptr %output, i32 %index
  store i32 %value, ptr %destination, align 4
  ret void
}
