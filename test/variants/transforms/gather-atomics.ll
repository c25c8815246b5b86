; Atomic additions are accumulated in shared memory only for integers, whose sum is associative.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:coordinates variant:separate-pointers variant:gather-atomics | FileCheck %s

; CHECK-LABEL: ; function integer_counters{{$}}
; CHECK: gather-atomics fired
; CHECK: atomicrmw add ptr addrspace(3)
define ptx_kernel void @integer_counters(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %source = getelementptr inbounds i8, ptr %input, i32 %index
  %byte = load i8, ptr %source
  %bin = zext i8 %byte to i64
  %counter = getelementptr inbounds i32, ptr %output, i64 %bin
  %previous = atomicrmw add ptr %counter, i32 1 syncscope("device") monotonic
  ret void
}

; CHECK-LABEL: ; function float_counters{{$}}
; CHECK: gather-atomics declined
define ptx_kernel void @float_counters(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %source = getelementptr inbounds i8, ptr %input, i32 %index
  %byte = load i8, ptr %source
  %bin = zext i8 %byte to i64
  %counter = getelementptr inbounds i32, ptr %output, i64 %bin
  %previous = atomicrmw fadd ptr %counter, float 1.0 syncscope("device") monotonic
  ret void
}
