; A switch becomes selects only if every case can be speculated.
; RUN: %warpcc-opt %s flatten-switches | FileCheck %s

; CHECK-LABEL: ; function speculatable_cases{{$}}
; CHECK-NOT: switch i32
; CHECK: select
define i32 @speculatable_cases(i32 %selector, i32 %value) {
entry:
  switch i32 %selector, label %exit [ i32 0, label %first
                                      i32 1, label %second ]
first:
  %sum = add i32 %value, 3
  br label %exit
second:
  %other = xor i32 7, %value
  br label %exit
exit:
  %result = phi i32 [ %value, %entry ], [ %sum, %first ], [ %other, %second ]
  ret i32 %result
}

; CHECK-LABEL: ; function case_may_divide_by_zero{{$}}
; CHECK: switch i32
define i32 @case_may_divide_by_zero(i32 %selector, i32 %value) {
entry:
  switch i32 %selector, label %exit [ i32 0, label %first
                                      i32 1, label %second ]
first:
  %sum = add i32 %value, 3
  br label %exit
second:
  %other = udiv i32 7, %value
  br label %exit
exit:
  %result = phi i32 [ %value, %entry ], [ %sum, %first ], [ %other, %second ]
  ret i32 %result
}
