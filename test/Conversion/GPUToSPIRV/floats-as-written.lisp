;; Knuth's sum of two floats finds what the addition lost, but only if nothing is regrouped.
;; RUN: %everywhere %s --kernel two-sum --groups 1 --arg a=1e8,-1e8,1,0.5 --arg b=1,3,1e8,0.25 --print b \
;; RUN:   | FileCheck %s --check-prefix=TWO-SUM
;; TWO-SUM: b: 1.0 3.0 1.0 0.0
(define-shader two-sum (:compute) (&uniform (a :vec4 :storage :read) (b :vec4 :storage :read-write))
  (let* ((sum (+ a b)) (part (- sum a)))
    (setf b (+ (- a (- sum part)) (- b part)))))

;; Kahan's sum keeps six halves that the plain sum drops.
;; RUN: %everywhere %s --kernel kahan --groups 1 --arg terms=8388608,0.5,0.5,0.5,0.5,0.5,0.5 --arg sums=0,0 --print sums \
;; RUN:   | FileCheck %s --check-prefix=KAHAN
;; KAHAN: sums: 8388608.0 8388611.0
(define-shader kahan (:compute) (&uniform (terms (:array :float) :storage :read) (sums :vec2 :storage :read-write))
  (let ((plain 0.0) (sum 0.0) (debt 0.0))
    (dotimes (k (length terms))
      (let* ((term (- (aref terms k) debt)) (next (+ sum term)))
        (setf debt (- (- next sum) term) sum next))
      (incf plain (aref terms k)))
    (setf sums (vec2 plain sum))))

;; -O2 takes the cell and the barrier away, and so shows the driver a sum and its undoing. It shows a product
;; to a sum too, which must not then be fused: 4097 squared is 16785409, which rounds to 16785408.
;; RUN: %everywhere %s --kernel parked --groups 1 --arg v=4097,16785408,1e8,1 --arg out=1,1 --print out \
;; RUN:   | FileCheck %s --check-prefix=PARKED
;; PARKED: out: 0.0 0.0
(define-shader parked (:compute :workgroup-size (32))
    (&uniform (v :vec4) (out :vec2 :storage :read-write) &shared (squares (:array :float 32)) (sums (:array :float 32)))
  (let ((me (local-invocation-index)))
    (setf (aref squares me) (* (x v) (x v)) (aref sums me) (+ (z v) (w v)))
    (barrier)
    (let ((left (vec2 (- (aref squares me) (y v)) (- (aref sums me) (z v)))))
      (when (= me 0) (setf out left)))))

;; The functions of vectors are their formulas: from left to right, and 0 times infinity is NaN.
;; RUN: %everywhere %s --kernel vectors --groups 1 --arg v=1e8,1,-1e8 --arg w=0.1,0.7,inf --arg out=zeros:5 --print out \
;; RUN:   | FileCheck %s --check-prefix=VECTORS
;; VECTORS: out: 0.0 0.0 NaN NaN 0.0
(define-shader vectors (:compute) (&uniform (v :vec3) (w :vec3) (out (:array :float) :storage :read-write))
  (setf (aref out 0) (dot v (vec3 1.0))
        (aref out 1) (x (* v (mat3 (vec3 1.0) (vec3 1.0) (vec3 1.0))))
        (aref out 2) (dot w (vec3 1.0 1.0 0.0))
        (aref out 3) (mix (x w) (z w) 0.0)
        (aref out 4) (z (cross w w))))

;; RUN: %everywhere %s --kernel remainders --groups 1 --arg a=1e10,-1e10,1e10,-6 --arg b=7,7,-7,3 --print a --print b \
;; RUN:   | FileCheck %s --check-prefix=REMAINDERS
;; REMAINDERS:      a: 4.0 3.0 -3.0 0.0
;; REMAINDERS-NEXT: b: 4.0 -4.0 4.0 0.0
(define-shader remainders (:compute :workgroup-size (4))
    (&uniform (a (:array :float) :storage :read-write) (b (:array :float) :storage :read-write))
  (let* ((me (local-invocation-index)) (dividend (aref a me)) (divisor (aref b me)))
    (setf (aref a me) (mod dividend divisor) (aref b me) (rem dividend divisor))))

;; Only --fast-math leaves a driver free, and not with a conversion.
;; RUN: kernelc build %s --kernel freedom --emit=spirv-dialect -o - | FileCheck %s --check-prefixes=FREEDOM,EXACT
;; RUN: kernelc build %s --kernel freedom --fast-math -O0 --emit=spirv-dialect -o - | FileCheck %s --check-prefixes=FREEDOM,FAST
;; RUN: kernelc build %s --kernel freedom --fast-math --target nvidia --emit=gpu -o - | kernel-opt --kernel-to-spirv \
;; RUN:   | FileCheck %s --check-prefixes=FREEDOM,FAST
;; RUN: kernelc build %s --kernel freedom --emit=spirv -o %t.spv && %spirv-val %t.spv
;; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=BINARY --implicit-check-not=SignedZeroInfNanPreserve
;; FREEDOM: spirv.ConvertSToF {{.*}}no_contraction
;; EXACT:   spirv.GL.Fma {{.*}}no_contraction
;; EXACT:   spirv.FSub {{.*}}no_contraction
;; FAST-NOT: no_contraction
;; FAST:    spirv.FSub
;; FAST-NOT: no_contraction
;; BINARY-COUNT-3: NoContraction
(define-shader freedom (:compute) (&uniform (n :int) (v :vec2 :storage :read-write))
  (setf (x v) (- (+ (* (float n) (x v)) (y v)) (y v))))
