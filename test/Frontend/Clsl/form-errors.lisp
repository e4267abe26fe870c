;; RUN: %exits 1 kernelc check %s 2> %t
;; RUN: grep -v '^ ' %t | FileCheck %s --implicit-check-not=error:
;; RUN: FileCheck %s --check-prefix=SHAPE < %t

(define-shader-struct point (at :vec2))
(define-shader-function clear ((cells (:array :int))) (setf (aref cells 0) 0))
(define-shader-function either ((test :bool)) (if test (int 1) (uint 1)))

(define-shader faults (:compute)
    (&uniform (n :int) (u :uint) (f :float) (v :vec2) (given (:array :int) :storage :read)
              (reals (:array :float) :storage :read-write) (picture (:image-2d :r32f) :storage :read)
     &shared (counter :int))
  ;; SHAPE:      error: In FAULTS: ATOMIC-MAX changes an :INT or a :UINT, and (AREF REALS 0) is :FLOAT.
  ;; SHAPE-NEXT:   in: (ATOMIC-MAX (AREF REALS 0) 2.0)
  ;; CHECK: :[[@LINE+1]]:3: error:
  (atomic-max (aref reals 0) 2.0)
  ;; CHECK: :[[@LINE+1]]:22: error: {{.*}} GIVEN is a storage buffer of :STORAGE :READ
  (atomic-incf (aref given 0))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} and MINE is a variable of one invocation
  (let ((mine 0)) (atomic-incf mine))
  ;; CHECK: :[[@LINE+2]]:10: error: {{.*}} GIVEN is a storage buffer of :STORAGE :READ
  ;; CHECK: note: the function uses it here
  (clear given)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} REALS is (:ARRAY :FLOAT), and the parameter CELLS is (:ARRAY :INT).
  (clear reals)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} CLEAR takes 1 argument, and is given 0.
  (clear)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} N is a uniform
  (incf n)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} (+ N 1) is not a place
  (setf (+ n 1) 2)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} PICTURE is a storage image of :STORAGE :READ
  (image-store picture (ivec2 0) (vec4 0))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} WORKGROUP-UNIFORM-LOAD reads a shared variable
  (workgroup-uniform-load (aref reals 0))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} N is :INT and U is :UINT, which do not mix. Convert one with (INT x) or (UINT x).
  (+ 1 (* n u))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} F is :FLOAT, and :INT is needed here. {{.*}} write (INT F).
  (setf counter f)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} (FLOOR a b), and for a float (/ (FLOAT a) b).
  (/ n 2)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} a test must be :BOOL, and N is :INT
  (when n)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} (IF (PLUSP N) ...) gives no value
  (setf counter (if (plusp n) 1))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} (EITHER T) gives no value{{.*}} (INT 1) is :INT and (UINT 1) is :UINT
  (setf counter (either t))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} which differ in shape
  (+ v (vec3 1))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} a :VEC3 has 3 components, and these give 4
  (vec3 v v)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} Z takes a vector of at least 3 components
  (z v)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} an integer, such as an :INT or a :UINT, is needed here, and F is :FLOAT
  (aref given f)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} which cannot be copied
  (let ((copy given)) (aref copy 0))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} known when compiling, and N is not
  (make-array n :element-type :int)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} :TO is not a keyword of MAKE-POINT. It takes :AT.
  (make-point :to v)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} CONUTER is an unknown variable. Did you mean COUNTER?
  (+ conuter conuter)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} BARIER is an unknown function. Did you mean BARRIER?
  (barier)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} ASH has too few arguments. Write (ASH integer count).
  (ash n)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} write (RETURN-FROM FAULTS)
  (return)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} COLLECT starts no clause
  (loop for k below 3 collect k)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} the step of a LOOP must be positive
  (loop for k from 3 to 0 by -1 do (barrier))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} the keys of CASE are integer literals
  (case n (u 1))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} 1/2 is not a value of shader code
  (* f 1/2))

(define-shader literals (:compute) (&uniform (u :uint))
  ;; CHECK: :[[@LINE+1]]:8: error: In LITERALS: -1 does not fit :UINT
  (+ u -1)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: In LITERALS: 2147483648 does not fit :INT
  (let ((big 2147483648)) big)
  (let ((big 2147483648)) (+ big u)))
