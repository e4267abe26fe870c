;; RUN: %opt --kernel-build-ssa --kernel-simplify --kernel-raise-loops --kernel-simplify --kernel-unstage --remarks-filter=tuning -o /dev/null 2>&1 | FileCheck %s

;; DEFINE: %{run} = kernelc run %s --interpret --groups 2,2 --arg in=random:300 --arg out=zeros:256 --print out
;; RUN: for kernel in stencil two-tiles; do \
;; RUN:   %{run} --kernel $kernel -O0 > %t.written && \
;; RUN:   %{run} --kernel $kernel --passes kernel-build-ssa,kernel-simplify,kernel-raise-loops,kernel-simplify,kernel-unstage | diff - %t.written || exit 1; \
;; RUN: done

;; A loop fills the tile and its halo, with the edges clamped.
;; CHECK: what 'tile' held is read from the buffers
(define-shader stencil (:compute :workgroup-size (8 8))
    (&uniform (in (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 100)))
  (let ((tx (x (local-invocation-id))) (ty (y (local-invocation-id)))
        (left (* 8 (x (workgroup-id)))) (top (* 8 (y (workgroup-id)))) (hash (uint 0)))
    (loop for i from (+ (* ty 8) tx) below 100 by 64
          do (setf (aref tile i) (aref in (+ (* 16 (min 15 (+ top (truncate i 10)))) (min 15 (+ left (rem i 10)))))))
    (barrier)
    (dotimes (dy 3)
      (dotimes (dx 3)
        (setf hash (+ (* hash 31) (aref tile (+ (* (+ ty dy) 10) tx dx))))))
    (setf (aref out (+ (* (+ top ty) 16) left tx)) hash)))

;; The second tile is filled from the first.
;; CHECK-DAG: what 'early' held is read from the buffers
;; CHECK-DAG: what 'late' held is read from the buffers
(define-shader two-tiles (:compute :workgroup-size (64))
    (&uniform (in (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (early (:array :uint 64)) (late (:array :uint 64)))
  (let ((me (x (local-invocation-id))) (base (+ (* 64 (x (workgroup-id))) (* 128 (y (workgroup-id))))))
    (setf (aref early me) (aref in (+ base me)))
    (barrier)
    (setf (aref late me) (+ me (aref early (- 63 me))))
    (barrier)
    (setf (aref out (+ base me)) (logxor (aref late me) (aref late (- 63 me))))))

;; CHECK: each reader would repeat too much of the writer's work
(define-shader costly (:compute :workgroup-size (64))
    (&uniform (in (:array :float) :storage :read) (out (:array :float) :storage :read-write)
     &shared (tile (:array :float 64)))
  (let* ((me (x (local-invocation-id))) (v (aref in me)))
    (setf (aref tile me) (* v (+ 1.0 (* v (+ 2.0 (* v (+ 3.0 v)))))))
    (barrier)
    (setf (aref out me) (+ (aref tile me) (aref tile (- 63 me))))))
