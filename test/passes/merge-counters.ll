; A 64-bit phi is removed if each of its inputs is the same extension of a 32-bit phi.
; RUN: %warpcc-opt %s merge-counters | FileCheck %s

; CHECK-LABEL: ; function same_extension{{$}}
; CHECK-NOT: phi i64
; CHECK: sext i32 %index to i64
define void @same_extension(i32 %start, i64 %size) {
entry:
  %wide_start = sext i32 %start to i64
  br label %loop
loop:
  %wide = phi i64 [ %wide_start, %entry ], [ %wide_next, %loop ]
  %index = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %index, 1
  %wide_next = sext i32 %next to i64
  %is_below = icmp slt i64 %wide, %size
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: ; function mixed_extensions{{$}}
; CHECK: phi i64
define void @mixed_extensions(i32 %start, i64 %size) {
entry:
  %wide_start = sext i32 %start to i64
  br label %loop
loop:
  %wide = phi i64 [ %wide_start, %entry ], [ %wide_next, %loop ]
  %index = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %index, 1
  %wide_next = zext i32 %next to i64
  %is_below = icmp slt i64 %wide, %size
  br i1 %is_below, label %loop, label %exit
exit:
  ret void
}
