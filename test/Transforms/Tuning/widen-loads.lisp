;; RUN: %opt --kernel-widen-loads | FileCheck %s
;; RUN: kernelc build %s --target nvidia --emit=spirv -o - | %spirv-val -

;; The second run is cut short, and the third is past the end.
;; RUN: %everywhere %s --kernel runs --target nvidia --groups 1 --arg data=1,2,3,4,5,6,7 \
;; RUN:   --arg out=zeros:3 --print out | FileCheck %s --check-prefix=VALUES
;; VALUES: out: 4321 765 0

;; CHECK-LABEL: runs
;; CHECK: kernel.wide_load %data{{.*}} -> i32, i32, i32, i32
;; CHECK-NOT: kernel.load
(define-shader runs (:compute :workgroup-size (3))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write))
  (let* ((i (x (global-invocation-id))) (first (* 4 i)))
    (setf (aref out i) (+ (* 1000 (aref data (+ first 3))) (aref data first)
                          (* 10 (aref data (+ first 1))) (* 100 (aref data (+ first 2)))))))

;; CHECK-LABEL: pairs
;; CHECK: kernel.wide_load %data{{.*}} -> f32, f32{{$}}
(define-shader pairs (:compute :workgroup-size (4))
    (&uniform (data (:array :float) :storage :read) (out (:array :float) :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (setf (aref out i) (- (aref data (+ (* 6 i) 2)) (aref data (+ (* 6 i) 3))))))

;; CHECK-LABEL: not-aligned
;; CHECK-NOT: wide_load
(define-shader not-aligned (:compute :workgroup-size (4))
    (&uniform (data (:array :float) :storage :read) (out (:array :float) :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (setf (aref out i) (+ (aref data (+ (* 2 i) 1)) (aref data (+ (* 2 i) 2))
                          (aref data (* 3 i)) (aref data (+ (* 3 i) 1))))))
