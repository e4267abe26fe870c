;; RUN: %opt --kernel-raise-loops --kernel-move-barriers | FileCheck %s --implicit-check-not=kernel.barrier

(define-shader-function me () (local-invocation-index))

;; CHECK-LABEL: leaves-the-loop
;; CHECK: kernel.barrier
;; CHECK-NEXT: scf.for
(define-shader leaves-the-loop (:compute :workgroup-size (64))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (me)) 1)
  (dotimes (i n)
    (barrier)
    (atomic-incf (aref out 0) (aref tile (mod i 64)))))

;; CHECK-LABEL: spares-the-first-trip
;; CHECK: scf.for
;; CHECK-NEXT: arith.cmpi ne
;; CHECK-NEXT: scf.if
;; CHECK-NEXT: kernel.barrier
;; CHECK: kernel.store
;; CHECK: kernel.barrier
(define-shader spares-the-first-trip (:compute :workgroup-size (64))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (dotimes (i n)
    (setf (aref tile (me)) i)
    (barrier)
    (atomic-incf (aref out 0) (aref tile 0))
    (barrier)))

;; The write after the loop needs the last trip's barrier.
;; CHECK-LABEL: needs-every-trip
;; CHECK-NOT: scf.if
;; CHECK-COUNT-2: kernel.barrier
(define-shader needs-every-trip (:compute :workgroup-size (64))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (dotimes (i n)
    (setf (aref tile (me)) i)
    (barrier)
    (atomic-incf (aref out 0) (aref tile 0))
    (barrier))
  (setf (aref tile (me)) 0))
