; The exits of a loop are merged only if another loop lies between them.
; RUN: %warpcc-opt %s merge-loop-exits | FileCheck %s

; CHECK-LABEL: ; function loop_between_exits{{$}}
; CHECK-COUNT-2: br label %exit.guard
; CHECK: br i1 {{.*}}, label %second_exit, label %exit
define void @loop_between_exits(ptr %flags) {
entry:
  br label %header
header:
  %first = load volatile i1, ptr %flags
  br i1 %first, label %second_exit, label %body
body:
  %second = load volatile i1, ptr %flags
  br i1 %second, label %conditional, label %latch
conditional:
  store volatile i1 true, ptr %flags
  br label %latch
latch:
  %third = load volatile i1, ptr %flags
  br i1 %third, label %exit, label %header
second_exit:
  %fourth = load volatile i1, ptr %flags
  br i1 %fourth, label %second_exit, label %exit
exit:
  store volatile i1 false, ptr %flags
  ret void
}

; CHECK-LABEL: ; function no_loop_between_exits{{$}}
; CHECK: br i1 %first, label %second_exit,
; CHECK: br i1 %third, label %exit,
define void @no_loop_between_exits(ptr %flags) {
entry:
  br label %header
header:
  %first = load volatile i1, ptr %flags
  br i1 %first, label %second_exit, label %body
body:
  %second = load volatile i1, ptr %flags
  br i1 %second, label %conditional, label %latch
conditional:
  store volatile i1 true, ptr %flags
  br label %latch
latch:
  %third = load volatile i1, ptr %flags
  br i1 %third, label %exit, label %header
second_exit:
  %fourth = load volatile i1, ptr %flags
  br label %exit
exit:
  store volatile i1 false, ptr %flags
  ret void
}
