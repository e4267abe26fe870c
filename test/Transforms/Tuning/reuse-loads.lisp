;; RUN: %opt --kernel-reuse-loads | FileCheck %s

;; CHECK-LABEL: compare-and-swap-pairs
;; CHECK-COUNT-2: kernel.load %keys
;; CHECK-NOT: kernel.load %keys
;; CHECK: kernel.return
(define-shader compare-and-swap-pairs (:compute :workgroup-size (4)) (&shared (keys (:array :uint 8)))
  (let* ((low (local-invocation-index)) (high (+ low 4)))
    (when (if (oddp low) (< (aref keys low) (aref keys high)) (> (aref keys low) (aref keys high)))
      (rotatef (aref keys low) (aref keys high)))))

;; Others may have written it before the barrier.
;; CHECK-LABEL: after-a-barrier
;; CHECK-COUNT-2: kernel.load %keys
(define-shader after-a-barrier (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write) &shared (keys (:array :uint 8)))
  (let* ((me (local-invocation-index)) (first (aref keys me)))
    (barrier)
    (when (oddp me) (setf (aref out me) (+ first (aref keys me))))))

;; The store of one trip comes before the load of the next.
;; CHECK-LABEL: in-a-loop
;; CHECK-COUNT-2: kernel.load %keys
(define-shader in-a-loop (:compute :workgroup-size (4)) (&uniform (n :uint) &shared (keys (:array :uint 8)))
  (let* ((me (local-invocation-index)) (first (aref keys me)))
    (dotimes (trip n) (incf (aref keys me) first))))
