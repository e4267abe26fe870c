;; RUN: %everywhere %s --groups 1 --arg v=3,4 --arg m=1,2,3,4 --arg far=9 --arg out=zeros:32 \
;; RUN:   --arg bodies=zeros:10 --arg ints=zeros:9 --print out --print bodies --print ints \
;; RUN:   | FileCheck %s --match-full-lines

(define-shader-struct body (place :vec3) (hits (:array :int 2)))
(define-shader-constant +up+ (vec3 0 0 1))
(define-shader-constant +long+ (* 10 (integer-length 15)))

(define-shader-function spoil ((copy body) (own (:array :int)))
  (setf (z (body-place copy)) 9)
  (incf (aref own (1- (length own))) 5))

(define-shader composites (:compute)
    (&uniform (v :vec2) (m :mat2 :group :frame) (far :int :group :object)
              (out (:array :vec4) :storage :read-write)
              (bodies (:array body) :storage :read-write)
              (ints (:array :int) :storage :read-write))
  ;; CHECK: out: 3.0 4.0 7.0 9.0 15.0 22.0 11.0 25.0 7.0 10.0 15.0 22.0 1.0 3.0 2.0 4.0 5.0 -2.0 1.0 25.0 5.0 1.0 0.0 0.0 2.0 0.0 0.0 2.0 1.5 2.0 0.0 -4.0
  (let ((square (* m m)) (turned (transpose m)) (diagonal (mat2 2)))
    (setf (aref out 0) (vec4 v (+ (* v 2) 1))
          (aref out 1) (vec4 (* m v) (* v m))
          (aref out 2) (vec4 (aref square 0) (aref square 1))
          (aref out 3) (vec4 (aref turned 0) (aref turned 1))
          (aref out 4) (vec4 (+ (cross (vec3 v 0) +up+) 1) (dot v v))
          (aref out 5) (vec4 (round (magnitude v)) (normalize (vec3 1 0 0)))
          (aref out 6) (vec4 (aref diagonal 0) (aref diagonal 1))
          (aref out 7) (vec4 (* (ivec2 v) 0.5) (aref v far) (w (- (vec4 v v))))))
  ;; CHECK: bodies: 0.0 0.0 0.0 0 5 1.0 1.0 1.0 0 0
  (let ((fresh (make-body :place (vec3 1))))
    (spoil fresh (body-hits (aref bodies 0)))
    (spoil fresh (body-hits (aref bodies far)))
    (setf (aref bodies 1) fresh))
  ;; CHECK: ints: 12 7 40 0 2 3 6 1 0
  (let* ((many (make-array +long+ :element-type :int :initial-element 7))
         (before many)
         (grid (make-array '(2 3) :element-type :int)))
    (spoil (make-body) many)
    (setf (aref grid 1 2) 6
          (aref grid 0 far) 1
          (aref ints 0) (aref many 39)
          (aref ints 1) (aref before 39)
          (aref ints 2) (int (length many))
          (aref ints 3) (aref grid 1 0)
          (aref ints 4) (int (length bodies))
          (aref ints 5) (int (length (aref grid 0)))
          (aref ints 6) (aref (aref grid 1) 2)
          (aref ints 7) (int (= v (vec2 3 4)))
          (aref ints 8) (aref many -1))))
