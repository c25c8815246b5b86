; Identical address arithmetic under two conditions is hoisted above both.
; RUN: %warpcc-opt %s share-addresses | FileCheck %s

; CHECK-LABEL: ; function same_address{{$}}
; CHECK: getelementptr
; CHECK: br i1 %left
; CHECK: store i32 2, ptr %first_address
define void @same_address(ptr %array, i64 %row, i64 %column, i1 %left, i1 %right) {
entry:
  br i1 %left, label %first, label %middle
first:
  %first_address = getelementptr i32, ptr %array, i64 %row
  store i32 1, ptr %first_address
  br label %middle
middle:
  br i1 %right, label %second, label %exit
second:
  %second_address = getelementptr i32, ptr %array, i64 %row
  store i32 2, ptr %second_address
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: ; function different_addresses{{$}}
; CHECK: br i1 %left
; CHECK: getelementptr
; CHECK: store i32 2, ptr %second_address
define void @different_addresses(ptr %array, i64 %row, i64 %column, i1 %left, i1 %right) {
entry:
  br i1 %left, label %first, label %middle
first:
  %first_address = getelementptr i32, ptr %array, i64 %row
  store i32 1, ptr %first_address
  br label %middle
middle:
  br i1 %right, label %second, label %exit
second:
  %second_address = getelementptr i32, ptr %array, i64 %column
  store i32 2, ptr %second_address
  br label %exit
exit:
  ret void
}
