;; RUN: kernel-translate --import-clsl %s | FileCheck %s

(define-shader-constant +tile+ 16)
(define-shader-constant +half+ (uint 65536))
(define-shader-struct shape (scale :float) (sides (:array :uvec2 2)) (padded :bool))

;; They mix with the string and the declarations, and a macro may wrap several in PROGN.
;; CHECK-LABEL: func @leaves
;; CHECK-SAME: <at_most(mul(scalar(w), scalar(h)), length(cells)), "(<= (* w h) (length cells))">
;; CHECK-SAME: <equal(scalar(s, 4), length(picture, 1)),
;; CHECK-SAME: <less(0, scalar(s, 5)),
;; CHECK-SAME: <at_most(mul(workgroup_count(1), 4), subgroup_size),
;; CHECK-SAME: <less(scalar(w), 24),
(define-shader leaves (:compute :workgroup-size (8 4))
    (&uniform (w :uint) (h :int) (s shape) (cells (:array :float) :storage :read)
              (picture (:image-2d :r32f) :storage :read)
     &shared (tile (:array :float 8)))
  "Signed and unsigned integers mix, since neither wraps."
  (assume (<= (* w h) ; The comment stays out of the message.
              (length cells)))
  (declare (optimize (safety 0)))
  (progn (assume (= (y (aref (shape-sides s) 1)) (y (image-size picture))))
         (assume (shape-padded s)))
  (assume (<= (* (aref (num-workgroups) 1) (y (workgroup-size))) (subgroup-size)))
  (assume (< (int w) (+ +tile+ (length tile)))))

;; CHECK-LABEL: func @operators
;; CHECK-SAME: <and(less(0, scalar(n)), less(scalar(n), 4294967296)),
;; CHECK-SAME: <and(at_most(1, scalar(k)), at_most(scalar(k), scalar(n))),
;; CHECK-SAME: <equal(floor_mod(scalar(n), 2), 1),
;; CHECK-SAME: <equal(sub(0, floor_div(sub(0, scalar(n)), 8)), div(scalar(k), 2)),
;; CHECK-SAME: <equal(floor_div(scalar(n), 4), shift(1, scalar(k))),
;; CHECK-SAME: <or(equal(scalar(n), 0), power_of_two(scalar(n))),
;; CHECK-SAME: <power_of_two(scalar(k)),
;; CHECK-SAME: <equal(sub(floor_mod(scalar(n), 16), floor_mod(scalar(n), 4)), 4),
;; CHECK-SAME: <not(equal(select(less(scalar(k), 0), max(scalar(k), sub(0, scalar(k))), 3), 5)),
(define-shader operators (:compute) (&uniform (n :uint) (k :int))
  (assume (< 0 n (* +half+ +half+)))
  (assume (>= n k 1))
  (assume (oddp n))
  (assume (= (ceiling n 8) (truncate k 2)))
  (assume (= (ash n -2) (expt 2 k)))
  (assume (zerop (logand n (1- n))))
  (assume (= (logcount k) 1))
  (assume (= (logand n 12) 4))
  (assume (/= (if (minusp k) (abs k) 3) 5)))

;; CHECK-LABEL: func @shade
;; CHECK-SAME: <less(0, scalar(n)),
(define-shader shade (:fragment) (&uniform (n :int))
  (assume (plusp n)))
