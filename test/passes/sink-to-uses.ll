; An instruction is sunk only if that does not increase the number of live registers.
; RUN: %warpcc-opt %s sink-to-uses | FileCheck %s

; CHECK-LABEL: ; function one_live_operand{{$}}
; CHECK: br i1
; CHECK: mul i32
define void @one_live_operand(ptr %output, i32 %a, i32 %b, i1 %condition) {
entry:
  %x = add i32 %a, 1
  %y = add i32 %b, 1
  store i32 %x, ptr %output
  store i32 %y, ptr %output
  %result = mul i32 %x, 3
  br i1 %condition, label %body, label %exit
body:
  store i32 %result, ptr %output
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: ; function two_live_operands{{$}}
; CHECK: mul i32
; CHECK: br i1
define void @two_live_operands(ptr %output, i32 %a, i32 %b, i1 %condition) {
entry:
  %x = add i32 %a, 1
  %y = add i32 %b, 1
  store i32 %x, ptr %output
  store i32 %y, ptr %output
  %result = mul i32 %x, %y
  br i1 %condition, label %body, label %exit
body:
  store i32 %result, ptr %output
  br label %exit
exit:
  ret void
}
