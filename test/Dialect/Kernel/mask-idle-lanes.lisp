;; REQUIRES: device
;; RUN: kernel-translate --import-clsl %s | kernel-opt --kernel-legalize --kernel-mask-idle-lanes \
;; RUN:   | FileCheck %s --check-prefix=IR
;; IR:      kernel.shared
;; IR:      kernel.ballot
;; IR:      scf.if
;; IR-NEXT:   arith.constant

;; A lane without an invocation stores nothing, and so would never leave the first loop.
;; RUN: kernelc run %s -O0 --groups 1 --arg data=1,2,3 --print data | FileCheck %s
;; RUN: kernelc run %s -O2 --groups 1 --arg data=1,2,3 --print data | FileCheck %s
;; CHECK: data: 12 12 12
(define-shader count-up (:compute :workgroup-size (3))
    (&uniform (data (:array :uint) :storage :read-write) &shared (cells (:array :uint 3)))
  (let ((me (local-invocation-index)) (sum 0))
    (loop (incf (aref data me)) (when (= (aref data me) 7) (return)))
    (dotimes (k (length data))
      (incf sum (* k k)))
    (setf (aref cells me) sum)
    (barrier)
    (incf (aref data me) (aref cells (- 2 me)))))
