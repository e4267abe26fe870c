;; RUN: %opt --kernel-remove-barriers | FileCheck %s --implicit-check-not=kernel.barrier
;; Each kernel that loses a barrier is followed by a twin that must keep it.

(define-shader-function me () (local-invocation-index))

;; CHECK-LABEL: own-slot
(define-shader own-slot (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (me)) 1)
  (barrier)
  (atomic-incf (aref out 0) (aref tile (me))))

;; CHECK-LABEL: neighbours-slot
;; CHECK: kernel.barrier
(define-shader neighbours-slot (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (me)) 1)
  (barrier)
  (atomic-incf (aref out 0) (aref tile (logxor (me) 1))))

;; Each trip has a row of its own, so only the first barrier is needed.
;; CHECK-LABEL: fresh-rows
;; CHECK: kernel.barrier
;; CHECK: kernel.atomic
(define-shader fresh-rows (:compute :workgroup-size (8))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array (:array :uint 8) 100)))
  (dotimes (row n)
    (setf (aref (aref tile row) (me)) row)
    (barrier)
    (atomic-incf (aref out 0) (aref (aref tile row) 0))
    (barrier)))

;; The trip after next overwrites what this one read; the barrier of the trip
;; between covers that, but not the read of the row before.
;; CHECK-LABEL: reused-rows
;; CHECK-COUNT-2: kernel.barrier
(define-shader reused-rows (:compute :workgroup-size (8))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array (:array :uint 8) 2)))
  (dotimes (row n)
    (setf (aref (aref tile (mod row 2)) (me)) row)
    (barrier)
    (atomic-incf (aref out 0) (aref (aref tile (mod (+ row 1) 2)) 0))
    (atomic-incf (aref out 1) (aref (aref tile (mod row 2)) 0))
    (barrier)))

;; Of two that each make the other spare, the one outside the loop is cheaper.
;; CHECK-LABEL: cheaper-of-two
;; CHECK: kernel.store
;; CHECK-NEXT: kernel.barrier
(define-shader cheaper-of-two (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (me)) 1)
  (barrier)
  (dotimes (i 4) (barrier))
  (atomic-incf (aref out 0) (aref tile 0)))

;; With any trip at all this has no race, so the loop's barrier must stay.
;; CHECK-LABEL: only-in-a-loop
;; CHECK: kernel.barrier
(define-shader only-in-a-loop (:compute :workgroup-size (64))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (me)) 1)
  (dotimes (i n) (barrier))
  (atomic-incf (aref out 0) (aref tile 0)))

;; CHECK-LABEL: sums-commute
(define-shader sums-commute (:compute :workgroup-size (64)) (&shared (total :uint))
  (atomic-incf total)
  (barrier)
  (atomic-decf total))

;; CHECK-LABEL: sum-and-max
;; CHECK: kernel.barrier
(define-shader sum-and-max (:compute :workgroup-size (64)) (&shared (total :uint))
  (atomic-incf total)
  (barrier)
  (atomic-max total 7))

;; CHECK-LABEL: own-element
(define-shader own-element (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write))
  (setf (aref out (x (global-invocation-id))) 1)
  (barrier)
  (incf (aref out (x (global-invocation-id)))))

;; No barrier orders a buffer by itself, but the program leans on this one.
;; CHECK-LABEL: leans-on-it
;; CHECK: kernel.barrier
(define-shader leans-on-it (:compute :workgroup-size (64))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write))
  (setf (aref out (x (global-invocation-id))) 1)
  (barrier)
  (incf (aref out (logxor n (x (global-invocation-id))))))

;; One invocation signals for all, so all must have stored by then.
;; CHECK-LABEL: hands-over
;; CHECK: kernel.fence
;; CHECK-NEXT: kernel.barrier workgroup <shared, storage>
(define-shader hands-over (:compute :workgroup-size (64))
    (&uniform (parts (:array :uint) :storage :read-write) (done (:array :uint 2) :storage :read-write))
  (barrier)
  (setf (aref parts (x (global-invocation-id))) 7)
  (memory-barrier-buffer)
  (barrier)
  (when (and (= (me) 0) (= (atomic-incf (aref done 0)) 1))
    (atomic-incf (aref done 1))))
