;; Buffers that differ in their decorations must not share a block type. If they
;; do, NVIDIA's driver may hoist the read of SUMS out of the loop.
;; RUN: kernelc build %s -g --emit=spirv -o - | spirv-dis --raw-id | FileCheck %s
;; RUN: %everywhere %s --groups 1 --arg n=2 --arg data=1,2 --arg sums=10,20 --print sums \
;; RUN:   | FileCheck %s --check-prefix=VALUES

;; CHECK-DAG: OpName %[[DATA:[0-9]+]] "data"
;; CHECK-DAG: OpName %[[SUMS:[0-9]+]] "sums"
;; CHECK: OpMemberDecorate %[[READ:[0-9]+]] 0 NonWritable
;; CHECK: %[[POINTER:[0-9]+]] = OpTypePointer StorageBuffer %[[READ]]{{$}}
;; CHECK: %[[DATA]] = OpVariable %[[POINTER]] StorageBuffer
;; CHECK-NOT: OpVariable %[[POINTER]] StorageBuffer
;; CHECK: %[[SUMS]] = OpVariable
;; VALUES: sums: 14 22
(define-shader accumulate (:compute :workgroup-size (2))
    (&uniform (n :uint) (data (:array :uint) :storage :read) (sums (:array :uint) :storage :read-write))
  (let* ((me (local-invocation-index)) (term (aref data me)))
    (dotimes (trip n)
      (incf (aref sums (- 1 me)) term))))
