;; DEFINE: %{passes} = --kernel-build-ssa --kernel-simplify --kernel-raise-loops --kernel-simplify --kernel-flatten-branches
;; RUN: %opt %{passes} --kernel-stage-tiles=block=32,16,8 | FileCheck %s

;; Five by three workgroups leave a ragged edge on both axes, and 21 steps a ragged stage.
;; With 20, the variant for aligned rows runs.
;; DEFINE: %{run} = kernelc run %s --interpret --groups 5,3 --arg a=random:1000:1 --arg b=random:1000:2 --arg out=zeros:960 --print out
;; RUN: for kernel in plain tiled two-sums growing-rounds; do for n in 0 20 21; do \
;; RUN:   %{run} --kernel $kernel --arg n=$n -O0 > %t.written && \
;; RUN:   %{run} --kernel $kernel --arg n=$n --choose block=32,16,8 --target nvidia | diff - %t.written || exit 1; \
;; RUN: done; done

;; The loop is under the test for the edge. Floats show a change in the order of the sum.
;; CHECK-LABEL: plain
;; CHECK-SAME: merge = array<i32: 4, 2, 1>
(define-shader plain (:compute :workgroup-size (8 8))
    (&uniform (n :uint) (a (:array :float) :storage :read) (b (:array :float) :storage :read)
              (out (:array :float) :storage :read-write))
  (let ((col (x (global-invocation-id))) (row (y (global-invocation-id))) (sum 1.0))
    (when (and (< row 22) (< col 37))
      (dotimes (k n)
        (incf sum (* (aref a (+ (* row n) k)) (aref b (+ (* k 40) col)))))
      (setf (aref out (+ (* row 40) col)) sum))))

;; The tiles of the source give way to larger ones.
;; CHECK-LABEL: tiled
;; CHECK-SAME: merge = array<i32: 4, 2, 1>
;; CHECK-NOT: kernel.shared "{{left|right}}"
(define-shader tiled (:compute :workgroup-size (8 8))
    (&uniform (n :uint) (a (:array :float) :storage :read) (b (:array :float) :storage :read)
              (out (:array :float) :storage :read-write)
     &shared (left (:array (:array :float 8) 8)) (right (:array (:array :float 8) 8)))
  (let ((tx (x (local-invocation-id))) (ty (y (local-invocation-id)))
        (col (x (global-invocation-id))) (row (y (global-invocation-id))) (sum 0.0))
    (dotimes (tile (ceiling n 8))
      (let ((across (+ (* tile 8) tx)) (down (+ (* tile 8) ty)))
        (setf (aref left ty tx) (if (< across n) (aref a (+ (* row n) across)) 0.0)
              (aref right ty tx) (if (< down n) (aref b (+ (* down 40) col)) 0.0)))
      (barrier)
      (dotimes (k 8)
        (incf sum (* (aref left ty k) (aref right k tx))))
      (barrier))
    (setf (aref out (+ (* row 40) col)) sum)))

;; Neither is a sum of products, and a step past the end would change both.
;; CHECK-LABEL: two-sums
;; CHECK-SAME: merge = array<i32: 4, 2, 1>
(define-shader two-sums (:compute :workgroup-size (8 8))
    (&uniform (n :uint) (a (:array :uint) :storage :read) (b (:array :uint) :storage :read)
              (out (:array :uint) :storage :read-write))
  (let* ((col (x (global-invocation-id))) (row (y (global-invocation-id))) (hash col) (least (+ row 4000000000)))
    (dotimes (k n)
      (let ((both (+ (aref a (+ (* row n) k)) (aref b (+ (* k 40) col)))))
        (setf hash (+ (* hash 31) both k) least (min least both))))
    (setf (aref out (+ (* row 40) col)) (logxor hash least))))

;; The inner loop has another length in each round, and code follows it.
;; CHECK-LABEL: growing-rounds
;; CHECK-SAME: merge = array<i32: 4, 2, 1>
(define-shader growing-rounds (:compute :workgroup-size (8 8))
    (&uniform (n :uint) (a (:array :uint) :storage :read) (b (:array :uint) :storage :read)
              (out (:array :uint) :storage :read-write))
  (let* ((col (x (global-invocation-id))) (row (y (global-invocation-id))) (hash col))
    (dotimes (round n)
      (dotimes (k (logand round 3))
        (setf hash (+ (* hash 31) (* (aref a (+ (* row n) round k)) (aref b (+ (* k 40) round col))))))
      (setf hash (logxor hash (aref a (+ row round)))))
    (setf (aref out (+ (* row 40) col)) hash)))
