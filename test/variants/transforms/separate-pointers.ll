; Pointers are assumed disjoint only if every access can be traced to a parameter.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:separate-pointers | FileCheck %s

; CHECK-LABEL: ; function direct_accesses{{$}}
; CHECK: separate-pointers fired
; CHECK: ; unless {{.*}}overlap
define ptx_kernel void @direct_accesses(ptr %output, ptr %input, i32 %count) {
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

; CHECK-LABEL: ; function loaded_pointer{{$}}
; CHECK: separate-pointers declined
define ptx_kernel void @loaded_pointer(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %destination = load ptr, ptr %input
  store i32 %index, ptr %destination
  ret void
}
