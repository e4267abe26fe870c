;; RUN: %opt --kernel-raise-loops --kernel-double-buffer --kernel-remove-barriers \
;; RUN:   | FileCheck %s --implicit-check-not=kernel.barrier
;; RUN: kernelc run %s --kernel scratch --interpret --groups 1 --arg n=3 --arg out=zeros:4 --print out \
;; RUN:   --passes=kernel-simplify,kernel-raise-loops,kernel-double-buffer,kernel-remove-barriers \
;; RUN:   | FileCheck %s --check-prefix=RESULT
;; RESULT: out: 12 9 6 3

;; CHECK-LABEL: scratch
;; CHECK: kernel.shared "tile" : <array<2 x array<4 x ui32>>, shared>
;; CHECK: kernel.barrier
(define-shader scratch (:compute :workgroup-size (4))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 4)))
  (let ((me (local-invocation-index)))
    (dotimes (i n)
      (setf (aref tile me) (+ i me))
      (barrier)
      (incf (aref out me) (aref tile (- 3 me)))
      (barrier))))

;; CHECK-LABEL: carries-over
;; CHECK: kernel.shared "tile" : <array<4 x ui32>, shared>
;; CHECK-COUNT-2: kernel.barrier
(define-shader carries-over (:compute :workgroup-size (4))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 4)))
  (let ((me (local-invocation-index)))
    (dotimes (i n)
      (incf (aref tile me) (+ i me))
      (barrier)
      (incf (aref out me) (aref tile (- 3 me)))
      (barrier))))
