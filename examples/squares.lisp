;;; A kernel that prints, and a byte that wraps.

(define-shader squares (:compute :workgroup-size (3)) (&uniform (first :uint8))
  (let ((n (+ first (uint8 (local-invocation-index)))))
    (format t "~a squared is ~a, or as a byte ~a~%" n (* (int n) (int n)) (* n n))))
