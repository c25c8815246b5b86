; The late inliner takes only the math functions that the first one deferred.
; RUN: %warpcc-opt %s inline-math | FileCheck %s

define internal i32 @deferred(i32 %value) "warpcc-inline-late" {
  %result = add i32 %value, 1
  ret i32 %result
}

define internal i32 @plain(i32 %value) {
  %result = add i32 %value, 1
  ret i32 %result
}

; CHECK-LABEL: ; function call_deferred{{$}}
; CHECK-NOT: call i32
; CHECK: add i32
define i32 @call_deferred(i32 %value) {
  %result = call i32 @deferred(i32 %value)
  ret i32 %result
}

; CHECK-LABEL: ; function call_plain{{$}}
; CHECK: call i32 @plain
define i32 @call_plain(i32 %value) {
  %result = call i32 @plain(i32 %value)
  ret i32 %result
}
