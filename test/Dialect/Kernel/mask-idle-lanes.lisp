;; REQUIRES: device
;; RUN: kernel-translate --import-clsl %s | kernel-opt --kernel-legalize --kernel-mask-idle-lanes \
;; RUN:   | FileCheck %s --check-prefix=IR
;; IR:      kernel.shared
;; IR:      kernel.ballot
;; IR:      scf.if
;; IR-NEXT:   arith.constant

;; A lane without an invocation would load zeros, and never leave the first loop.
;; RUN: kernelc run %s -O0 --groups 1 --arg data=6,7,27 --print data | FileCheck %s
;; RUN: kernelc run %s -O2 --groups 1 --arg data=6,7,27 --print data | FileCheck %s
;; CHECK: data: 135 135 135
(define-shader collatz (:compute :workgroup-size (3))
    (&uniform (data (:array :uint) :storage :read-write) &shared (steps (:array :uint 3)))
  (let ((me (local-invocation-index)) (sum 0))
    (do ((n (aref data me) (if (evenp n) (floor n 2) (1+ (* 3 n))))) ((= n 1))
      (incf (aref steps me)))
    (barrier)
    (dotimes (other (length data))
      (incf sum (aref steps other)))
    (setf (aref data me) sum)))
