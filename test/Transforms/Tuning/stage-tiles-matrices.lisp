;; DEFINE: %{passes} = --kernel-build-ssa --kernel-simplify --kernel-raise-loops --kernel-simplify
;; RUN: %opt %{passes} --kernel-stage-tiles=block=64,64,32 | FileCheck %s
;; RUN: %opt %{passes} --kernel-stage-tiles='block=64,64,32 matrices=false' | FileCheck %s --check-prefix=OFF --implicit-check-not=fragment
;; OFF: merge = array<i32: 4, 4, 1>

;; The buffers go on past the last step, so a slot that was not zeroed would show.
;; With 48 steps, the variant for aligned rows runs.
;; DEFINE: %{run} = kernelc run %s --interpret --groups 3,1 --arg a=random:4096:1 --arg b=random:4096:2 --arg out=zeros:768 --print out
;; DEFINE: %{tuned} = --target nvidia --choose block=64,64,32
;; RUN: for kernel in signed-bytes transposed-bytes mixed-bytes halves; do for n in 37 48; do \
;; RUN:   %{run} --kernel $kernel --arg n=$n -O0 > %t.written && \
;; RUN:   %{run} --kernel $kernel --arg n=$n %{tuned} | diff - %t.written || exit 1; \
;; RUN: done; done

;; RUN: kernelc explain %s %{tuned} | FileCheck %s --check-prefix=EXACT
;; RUN: kernelc build %s %{tuned} --fast-math --emit=kernel -o - | FileCheck %s --check-prefix=FAST

;; The step after the last would multiply an infinity, on either side.
;; DEFINE: %{one-step} = kernelc run %s --interpret --kernel halves %{tuned} --fast-math --groups 1,1 --arg n=1 --arg out=zeros:1 --print out
;; RUN: %{one-step} --arg a=2,inf --arg b=fill:128:3 | FileCheck %s --check-prefix=FINITE
;; RUN: %{one-step} --arg a=2,2 --arg b=3,inf | FileCheck %s --check-prefix=FINITE

;; Integers wrap alike in any order. The sum does not start at zero.
;; CHECK-LABEL: signed-bytes
;; CHECK-SAME: merge = array<i32: 4, 4, 1>
;; CHECK: kernel.fragment
;; CHECK: kernel.barrier subgroup
(define-shader signed-bytes (:compute :workgroup-size (16 16))
    (&uniform (n :uint) (a (:array :int8) :storage :read) (b (:array :int8) :storage :read)
              (out (:array :int) :storage :read-write))
  (let* ((col (x (global-invocation-id))) (row (y (global-invocation-id))) (sum (int col)))
    (dotimes (k n)
      (incf sum (* (int (aref a (+ (* row n) k))) (int (aref b (+ (* k 40) col))))))
    (setf (aref out (+ (* row 48) col)) sum)))

;; Both factors are unsigned, and lie the other way in memory.
;; CHECK-LABEL: transposed-bytes
;; CHECK-SAME: merge = array<i32: 4, 4, 1>
;; CHECK: kernel.fragment
;; CHECK: kernel.barrier subgroup
(define-shader transposed-bytes (:compute :workgroup-size (16 16))
    (&uniform (n :uint) (a (:array :uint8) :storage :read) (b (:array :uint8) :storage :read)
              (out (:array :uint) :storage :read-write))
  (let* ((col (x (global-invocation-id))) (row (y (global-invocation-id))) (sum row))
    (dotimes (k n)
      (incf sum (* (uint (aref a (+ (* k 40) row))) (uint (aref b (+ (* col n) k))))))
    (setf (aref out (+ (* row 48) col)) sum)))

;; The factors are not extended alike.
;; CHECK-LABEL: mixed-bytes
;; CHECK-SAME: merge = array<i32: 4, 4, 1>
;; CHECK-NOT: fragment
;; CHECK: kernel.return
(define-shader mixed-bytes (:compute :workgroup-size (16 16))
    (&uniform (n :uint) (a (:array :int8) :storage :read) (b (:array :uint8) :storage :read)
              (out (:array :int) :storage :read-write))
  (let* ((col (x (global-invocation-id))) (row (y (global-invocation-id))) (sum 0))
    (dotimes (k n)
      (incf sum (* (int (aref a (+ (* row n) k))) (int (aref b (+ (* k 40) col))))))
    (setf (aref out (+ (* row 48) col)) sum)))

;; The matrices hold no such numbers.
;; CHECK-LABEL: shorts
;; CHECK-SAME: merge = array<i32: 4, 4, 1>
;; CHECK-NOT: fragment
;; CHECK: kernel.return
(define-shader shorts (:compute :workgroup-size (16 16))
    (&uniform (n :uint) (a (:array :int16) :storage :read) (b (:array :int16) :storage :read)
              (out (:array :int) :storage :read-write))
  (let* ((col (x (global-invocation-id))) (row (y (global-invocation-id))) (sum 0))
    (dotimes (k n)
      (incf sum (* (int (aref a (+ (* row n) k))) (int (aref b (+ (* k 40) col))))))
    (setf (aref out (+ (* row 48) col)) sum)))

;; The order of a sum of floats can be seen.
;; EXACT: --fast-math allows them
;; FAST-LABEL: halves
;; FAST: kernel.fragment
;; FINITE: out: 6{{(\.0)?$}}
;; CHECK-LABEL: halves
;; CHECK-SAME: merge = array<i32: 4, 4, 1>
;; CHECK-NOT: fragment
;; CHECK: kernel.return
(define-shader halves (:compute :workgroup-size (16 16))
    (&uniform (n :uint) (a (:array :half) :storage :read) (b (:array :half) :storage :read)
              (out (:array :float) :storage :read-write))
  (let* ((col (x (global-invocation-id))) (row (y (global-invocation-id))) (sum 0.0))
    (dotimes (k n)
      (incf sum (* (float (aref a (+ (* row n) k))) (float (aref b (+ (* col n) k))))))
    (setf (aref out (+ (* row 48) col)) sum)))
