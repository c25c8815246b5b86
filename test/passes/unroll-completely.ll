; A loop is unrolled completely only if its trip count is constant.
; RUN: %warpcc-opt %s unroll-completely | FileCheck %s

; CHECK-LABEL: ; function constant_count{{$}}
; CHECK-NOT: phi
; CHECK: store i32
; CHECK: store i32
; CHECK: store i32
define void @constant_count(ptr %output, i32 %count) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr inbounds i32, ptr %output, i32 %index
  store i32 %index, ptr %address
  %next = add nuw nsw i32 %index, 1
  %is_below = icmp slt i32 %next, 3
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: ; function variable_count{{$}}
; CHECK: store i32
; CHECK-NOT: store i32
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
