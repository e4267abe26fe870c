;; RUN: %everywhere %s --groups 1 --arg n=3 --arg out=zeros:14 --arg real=zeros:3 --print out --print real \
;; RUN:   | FileCheck %s --match-full-lines
;; CHECK: out: 21 22 5 11 30 2 9 -1 6 1 312 42 7 13
;; CHECK: real: 1.5 3.0 0.5

(define-shader-function classify ((n :int))
  (when (minusp n)
    (return-from classify -1))
  (case n ((0 1) 10) (3 30) (otherwise 99)))

;; Its arms need not agree, since nobody uses its value.
(define-shader-function bump ((out (:array :int)) (real (:array :float)) (which :bool))
  (if which (incf (aref out 13) 13) (zerop (aref real 0))))

(define-shader control (:compute)
    (&uniform (n :int) (out (:array :int) :storage :read-write) (real (:array :float) :storage :read-write))
  (let ((a 1) (b 2))
    (let ((a b) (b a)) (setf (aref out 0) (+ (* 10 a) b)))
    (let* ((a b) (b a)) (setq a (+ (* 10 a) b)) (setf (aref out 1) a)))
  (setf (aref out 2) (if (> n 2) (progn (incf (aref out 3)) 5) 6))
  (unless (not (or nil (= n 3))) (incf (aref out 3) 10))
  (setf (aref out 4) (classify n)
        (aref out 5) (cond ((< n 0) 1) ((< n 5) (the :int 2)) (t 3))
        (aref out 6) (block outer (+ 100 (block nil (return-from outer 9))))
        (aref out 7) (classify (- n)))
  ;; INCF reads its place after it evaluates the delta.
  (let ((sum 0))
    (incf sum (progn (setf sum 5) 1))
    (setf (aref out 8) sum))
  ;; AND and OR stop early.
  (and (> n 5) (incf (aref out 9) 100))
  (or (> n 5) (incf (aref out 9)))
  (let ((a 2) (b 3) (c 1))
    (rotatef a b c)
    (setf (aref out 10) (+ (* 100 a) (* 10 b) c)))
  (setf (aref out 11) (loop (decf (aref out 12) -1) (when (= (aref out 12) 7) (return 42))))
  (bump out real t)
  ;; A float that is assigned makes floats of the variables that it reaches.
  (let ((first 0) (second 0))
    (dotimes (k n)
      (setf second first)
      (incf first 0.75))
    (setf (aref real 0) second))
  (setf (aref real 1) (if (> n 0) n 0.5)
        (aref real 2) (block nil (when (< n 0) (return 1)) 0.5)))
