;; DEFINE: %{passes} = --kernel-build-ssa --kernel-simplify --kernel-raise-loops --kernel-unroll-loops --kernel-simplify
;; RUN: %opt %{passes} --kernel-read-ahead --remarks-filter=tuning -o /dev/null 2>&1 | FileCheck %s

;; Each value that waits holds a register.
;; CHECK: the next tile is read while this one is in use
(define-shader most (:compute :workgroup-size (1))
    (&uniform (n :uint) (in (:array :uint) :storage :read) (out (:array :uint) :storage :read-write))
  (dotimes (tile n)
    (dotimes (k 32)
      (setf (aref out k) (aref in (+ (* tile 64) k))))
    (barrier)))

;; CHECK: the next tile would take too many registers
(define-shader too-many (:compute :workgroup-size (1))
    (&uniform (n :uint) (in (:array :uint) :storage :read) (out (:array :uint) :storage :read-write))
  (dotimes (tile n)
    (dotimes (k 33)
      (setf (aref out k) (aref in (+ (* tile 64) k))))
    (barrier)))
