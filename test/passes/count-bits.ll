; A loop that clears the lowest set bit has the population count as its trip count.
; RUN: %warpcc-opt %s count-bits | FileCheck %s

; CHECK-LABEL: ; function clear_lowest_bit{{$}}
; CHECK: @llvm.ctpop.i32(i32 %value)
define i32 @clear_lowest_bit(i32 %value) {
entry:
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %bits = phi i32 [ %value, %preheader ], [ %remaining, %loop ]
  %count = phi i32 [ 0, %preheader ], [ %next, %loop ]
  %next = add i32 %count, 1
  %mask = add i32 %bits, -1
  %remaining = and i32 %mask, %bits
  %is_done = icmp eq i32 %remaining, 0
  br i1 %is_done, label %exit, label %loop
exit:
  %result = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %result
}

; CHECK-LABEL: ; function other_mask{{$}}
; CHECK-NOT: ctpop
define i32 @other_mask(i32 %value) {
entry:
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %exit, label %preheader
preheader:
  br label %loop
loop:
  %bits = phi i32 [ %value, %preheader ], [ %remaining, %loop ]
  %count = phi i32 [ 0, %preheader ], [ %next, %loop ]
  %next = add i32 %count, 1
  %mask = add i32 %bits, -2
  %remaining = and i32 %mask, %bits
  %is_done = icmp eq i32 %remaining, 0
  br i1 %is_done, label %exit, label %loop
exit:
  %result = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %result
}
