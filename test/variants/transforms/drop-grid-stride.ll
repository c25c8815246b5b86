; A loop is removed only if its step is the size of the grid.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:coordinates variant:drop-grid-stride | FileCheck %s

; CHECK-LABEL: ; function grid_stride{{$}}
; CHECK: drop-grid-stride fired
; CHECK: ; unless each thread has several elements
define ptx_kernel void @grid_stride(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %grid_size = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %stride = mul nsw i32 %grid_size, %block_size
  br label %loop
loop:
  %column = phi i32 [ %index, %entry ], [ %next, %loop ]
  %destination = getelementptr inbounds i32, ptr %output, i32 %column
  store i32 %index, ptr %destination
  %next = add nsw i32 %column, %stride
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: ; function unit_stride{{$}}
; CHECK: drop-grid-stride declined
define ptx_kernel void @unit_stride(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  br label %loop
loop:
  %column = phi i32 [ %index, %entry ], [ %next, %loop ]
  %destination = getelementptr inbounds i32, ptr %output, i32 %column
  store i32 %index, ptr %destination
  %next = add nsw i32 %column, 1
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}
