; Every callee is inlined unless it is noinline.
; RUN: %warpcc-opt %s inline | FileCheck %s

define internal i32 @plain(i32 %value) {
  %result = add i32 %value, 1
  ret i32 %result
}

define internal i32 @excluded(i32 %value) noinline {
  %result = add i32 %value, 1
  ret i32 %result
}

; CHECK-LABEL: ; function call_plain{{$}}
; CHECK-NOT: call i32
; CHECK: add i32
define i32 @call_plain(i32 %value) {
  %result = call i32 @plain(i32 %value)
  ret i32 %result
}

; CHECK-LABEL: ; function call_noinline{{$}}
; CHECK: call i32 @excluded
define i32 @call_noinline(i32 %value) {
  %result = call i32 @excluded(i32 %value)
  ret i32 %result
}
