;; RUN: %exits 1 kernelc check %s 2>&1 | FileCheck %s --implicit-check-not=error:

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In LATE: ASSUME states what every launch satisfies
(define-shader late (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (barrier) (assume (plusp n)))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In NESTED: ASSUME states what every launch satisfies
(define-shader nested (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (when (plusp n) (assume (evenp n))))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In TWO: ASSUME has too many arguments
(define-shader two (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume t t))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In ID: ASSUME cannot hold (LOCAL-INVOCATION-INDEX)
(define-shader id (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (< (local-invocation-index) n)))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In AXIS: ASSUME cannot hold (WORKGROUP-ID)
(define-shader axis (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (< (x (workgroup-id)) n)))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In CONTENTS: ASSUME is checked before the launch, so it cannot read A
(define-shader contents (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (< (aref a 0) n)))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In REAL: ASSUME takes only integers and bools, and GAIN is :FLOAT
(define-shader real (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (plusp gain)))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In LITERAL: ASSUME cannot hold 1.5
(define-shader literal (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (< n 1.5)))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In INTEGER: a test must be :BOOL, and N is an integer
(define-shader integer (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume n))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In TRUTH: an integer is needed here, and (PLUSP N) is :BOOL
(define-shader truth (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (< (plusp n) 1)))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In UNKNOWN: M is an unknown variable
(define-shader unknown (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (plusp m)))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In MASK: LOGAND in an ASSUME takes a constant mask
(define-shader mask (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (zerop (logand n (length a)))))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In OUTSIDE: (W (NUM-WORKGROUPS)) lies outside
(define-shader outside (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (plusp (w (num-workgroups)))))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In INDEX: an index in an ASSUME must be a constant
(define-shader index (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (plusp (aref (num-workgroups) n))))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In LARGE: the test of an ASSUME has at most 1000 parts
(define-shader large (:compute) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (plusp (abs (abs (abs (abs (abs (abs (abs (abs (abs (abs n)))))))))))))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In STAGE: (SUBGROUP-SIZE) is only for a compute shader
(define-shader stage (:vertex) (&uniform (n :uint) (gain :float) (a (:array :uint) :storage :read))
  (assume (plusp (subgroup-size))))

;; CHECK: [[@LINE+2]]:{{[0-9]+}}: error: In HELPER: ASSUME states what every launch satisfies
(define-shader-function helper ((n :int))
  (assume (plusp n)))
