;; RUN: %exits 1 kernelc check %s 2> %t
;; RUN: grep -v '^ ' %t | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

(define-shader faults (:compute)
    (&uniform (byte :uint8) (n :int) (f :float) (h :half) (d :double) (v :vec2)
     &shared (narrow :uint16) (real :float) (big :double) (whole :int))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}BYTE is :UINT8 and N is :INT, which do not mix
  (+ byte n)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}F is :FLOAT and H is :HALF, which do not mix
  (+ f h)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}70000.0 does not fit :HALF
  (* h 70000.0)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}Vulkan has no SIN of a :DOUBLE
  (sin d)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}D is :DOUBLE, and :FLOAT is needed here
  (float-bits d)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}N is :INT, and :UINT is needed here
  (dot-4x8 n 1)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}XYZ takes a vector of at least 3 components
  (xyz v)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}(YX V) is not a place
  (setf (yx v) v)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}NARROW is :UINT16. Give it 32 bits, or 64.
  (atomic-incf narrow)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}To add to a float, use ATOMIC-FLOAT-ADD.
  (atomic-incf real 1.0)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}changes a :FLOAT, and BIG is :DOUBLE
  (atomic-float-add big 1.0)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}WHOLE is :INT. Use ATOMIC-INCF.
  (atomic-float-add whole 1.0)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}gives no value
  (+ 1 (atomic-store whole 1))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}a shader prints with T and a literal string
  (format nil "~a" n)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}~5,2f is not supported in a shader's FORMAT
  (format t "~5,2f" f)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}the string has 2 of ~a, and is given 1 value
  (format t "~a ~a" n)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}at most 256 numbers, and this has 300
  (format t "~a" (make-array 300 :element-type :int))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}shader code has no recursion
  (labels ((again (x) (again x))) (again 1))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}ONE takes 1 argument, and is given 2
  (flet ((one (x) x)) (one 1 2))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}No other form gives two values
  (multiple-value-bind (a b) (+ n 1) a)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}COLLECT starts no clause
  (loop for i below 3 collect i)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}MAXIMIZE and SUM cannot gather one value
  (loop for i below 3 sum i maximize i)
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}ISQRT is Common Lisp's, but is not supported in a shader
  (isqrt n))

(define-shader literals (:compute) (&uniform (byte :uint8))
  ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}256 does not fit :UINT8, which holds 0 to 255
  (+ byte 256))

(define-shader shifts (:compute) (&uniform (byte :int8) (n :int) (wide :uint64))
  ;; CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}shifts out all 32 bits of :INT, so it gives 0.
  (ash n 32)
  ;; CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}shifts out all 8 bits of :INT8, so it gives 0 or -1.
  (ash byte -8)
  (ash n -31)
  (logior wide (ash 1 63)))
