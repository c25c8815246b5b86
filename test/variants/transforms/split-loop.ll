; The iterations of a loop become threads only if they write different addresses.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:coordinates variant:separate-pointers variant:split-loop | FileCheck %s

; CHECK-LABEL: ; function independent_iterations{{$}}
; CHECK: split-loop fired
define ptx_kernel void @independent_iterations(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %is_positive = icmp sgt i32 %count, 0
  br i1 %is_positive, label %loop, label %exit
loop:
  %column = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul nsw i32 %index, %count
  %element = add nsw i32 %row, %column
  %source = getelementptr inbounds i32, ptr %input, i32 %element
  %value = load i32, ptr %source
  %destination = getelementptr inbounds i32, ptr %output, i32 %element
  store i32 %value, ptr %destination
  %next = add nsw i32 %column, 1
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: ; function same_address{{$}}
; CHECK: split-loop declined
define ptx_kernel void @same_address(ptr %output, ptr %input, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  %is_positive = icmp sgt i32 %count, 0
  br i1 %is_positive, label %loop, label %exit
loop:
  %column = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul nsw i32 %index, %count
  %element = add nsw i32 %row, %column
  %source = getelementptr inbounds i32, ptr %input, i32 %element
  %value = load i32, ptr %source
  %destination = getelementptr inbounds i32, ptr %output, i32 %index
  store i32 %value, ptr %destination
  %next = add nsw i32 %column, 1
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}
