;; Arithmetic on bytes is done on words. The negation of -128 is -128.
;; RUN: kernelc build %s --emit=spirv -o - | spirv-dis | FileCheck %s --implicit-check-not='{{Op(ISub|S(Div|Greater)).* %uchar}}'
;; RUN: %everywhere %s --groups 1 --arg data=-128,-7 --print data | grep -x 'data: -42 2'
;; CHECK: OpISub %uint
;; CHECK: OpSDiv %uint
(define-shader thirds (:compute :workgroup-size (2)) (&uniform (data (:array :int8) :storage :read-write))
  (let ((i (local-invocation-index)))
    (setf (aref data i) (truncate (- (aref data i)) 3))))
