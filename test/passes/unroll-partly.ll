; A loop with a variable trip count is unrolled, unless its metadata disables that.
; RUN: %warpcc-opt %s unroll-partly | FileCheck %s

; CHECK-LABEL: ; function variable_count{{$}}
; CHECK: store i32
; CHECK: store i32
; CHECK: store i32
define void @variable_count(ptr %output, i32 %count) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr inbounds i32, ptr %output, i32 %index
  store i32 %index, ptr %address
  %next = add nuw nsw i32 %index, 1
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: ; function disabled{{$}}
; CHECK: store i32
; CHECK-NOT: store i32
define void @disabled(ptr %output, i32 %count) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr inbounds i32, ptr %output, i32 %index
  store i32 %index, ptr %address
  %next = add nuw nsw i32 %index, 1
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
