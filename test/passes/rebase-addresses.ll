; An address reuses an earlier one if their distance fits the 24-bit offset field.
; RUN: %warpcc-opt %s rebase-addresses | FileCheck %s

; CHECK-LABEL: ; function small_distance{{$}}
; CHECK: getelementptr {{.*}}i8, ptr %first, i{{32|64}} 12
define void @small_distance(ptr %array, i64 %index) {
  %first = getelementptr inbounds i32, ptr %array, i64 %index
  %value = load i32, ptr %first
  %next = add nsw i64 %index, 3
  %second = getelementptr inbounds i32, ptr %array, i64 %next
  store i32 %value, ptr %second
  ret void
}

; CHECK-LABEL: ; function large_distance{{$}}
; CHECK: store i32 %value, ptr %second
define void @large_distance(ptr %array, i64 %index) {
  %first = getelementptr inbounds i32, ptr %array, i64 %index
  %value = load i32, ptr %first
  %next = add nsw i64 %index, 4194304
  %second = getelementptr inbounds i32, ptr %array, i64 %next
  store i32 %value, ptr %second
  ret void
}
