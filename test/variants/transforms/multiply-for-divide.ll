; A division becomes a multiplication only if the guard can compute its divisor.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:multiply-for-divide | FileCheck %s

; CHECK-LABEL: ; function parameter_divisor{{$}}
; CHECK: multiply-for-divide fired
; CHECK-NOT: udiv
define ptx_kernel void @parameter_divisor(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %loaded = load i32, ptr %input
  %quotient = udiv i32 %index, %count
  store i32 %quotient, ptr %output
  ret void
}

; CHECK-LABEL: ; function loaded_divisor{{$}}
; CHECK: multiply-for-divide declined
define ptx_kernel void @loaded_divisor(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %loaded = load i32, ptr %input
  %quotient = udiv i32 %index, %loaded
  store i32 %quotient, ptr %output
  ret void
}
