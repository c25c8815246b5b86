; A parameter is replaced only if the launches in the source pass a constant for it.
; RUN: %warpcc-opt %s assume-global infer-spaces variant:fix-arguments | FileCheck %s

; CHECK-LABEL: ; function constant_argument{{$}}
; CHECK: fix-arguments fired
; CHECK: ; unless
; CHECK-NOT: phi
define ptx_kernel void @constant_argument(ptr %output, i32 "warpcc-launched-with"="4" %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  br label %loop
loop:
  %column = phi i32 [ 0, %entry ], [ %next, %loop ]
  %destination = getelementptr inbounds i32, ptr %output, i32 %column
  store i32 %index, ptr %destination
  %next = add nsw i32 %column, 1
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: ; function unknown_argument{{$}}
; CHECK: fix-arguments declined
define ptx_kernel void @unknown_argument(ptr %output, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul nsw i32 %block, %block_size
  %index = add nsw i32 %base, %thread
  br label %loop
loop:
  %column = phi i32 [ 0, %entry ], [ %next, %loop ]
  %destination = getelementptr inbounds i32, ptr %output, i32 %column
  store i32 %index, ptr %destination
  %next = add nsw i32 %column, 1
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}
