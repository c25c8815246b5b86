; A local array that holds only constants becomes one global array.
; RUN: %warpcc-opt %s share-constant-arrays | FileCheck %s

; CHECK-LABEL: ; function constant_elements{{$}}
; CHECK-NOT: alloca
; CHECK: load i32
define i32 @constant_elements(i32 %index, i32 %value) {
  %table = alloca [4 x i32]
  store i32 2, ptr %table
  %second = getelementptr inbounds i8, ptr %table, i64 4
  store i32 3, ptr %second
  %third = getelementptr inbounds i8, ptr %table, i64 8
  store i32 5, ptr %third
  %fourth = getelementptr inbounds i8, ptr %table, i64 12
  store i32 7, ptr %fourth
  %address = getelementptr inbounds i32, ptr %table, i32 %index
  %element = load i32, ptr %address
  ret i32 %element
}

; CHECK-LABEL: ; function variable_element{{$}}
; CHECK: alloca [4 x i32]
define i32 @variable_element(i32 %index, i32 %value) {
  %table = alloca [4 x i32]
  store i32 2, ptr %table
  %second = getelementptr inbounds i8, ptr %table, i64 4
  store i32 3, ptr %second
  %third = getelementptr inbounds i8, ptr %table, i64 8
  store i32 5, ptr %third
  %fourth = getelementptr inbounds i8, ptr %table, i64 12
  store i32 %value, ptr %fourth
  %address = getelementptr inbounds i32, ptr %table, i32 %index
  %element = load i32, ptr %address
  ret i32 %element
}
