;; RUN: %everywhere %s --groups 1 --arg n=4 --arg top=4294967295 --arg out=zeros:20 --print out \
;; RUN:   | FileCheck %s --match-full-lines
;; The digits of each number are the values that its loop took.
;; CHECK: out: 1234 0 1248 1123 123 13 43210 42 123 111 321 31 1111 1124 123 1247 135 1234 1357 4

(define-shader-function note ((out (:array :uint)) (at :int) (digit :uint))
  (setf (aref out at) (+ (* 10 (aref out at)) digit)))

(define-shader loops (:compute)
    (&uniform (n :uint) (top :uint) (out (:array :uint) :storage :read-write))
  (dotimes (k n) (note out 0 (1+ k)))
  (dotimes (k (int top)) (note out 1 9))
  (do ((k 1 (* 2 k))) ((> k 8)) (note out 2 k))
  (do ((a 1 b) (b 1 (+ a b))) ((> a n)) (note out 3 a))
  (loop for k from 1 below n do (note out 4 k))
  (loop for k from 1 to n by 2 do (note out 5 k))
  (loop for k from n downto 0 do (note out 6 k))
  (loop for k from n above 0 by 2 do (note out 7 k))
  ;; A counter at the end of its type stops, and does not wrap.
  (loop for k from (- top 2) to top do (note out 8 (+ k 4)))
  (loop for k from 2147483645 to 2147483647 do (note out 9 1))
  (loop for k from 0 to top until (= k 3) do (note out 10 (- 3 k)))
  (loop for k from (- top 3) below top by 2 do (note out 11 (- top k)))
  (loop do (note out 12 1) repeat n)
  (loop for before = 1 then k for k = 1 then (* 2 k) while (< k 9) do (note out 13 before))
  (loop for k from 1 for twice = (* 2 k) while (< twice 7) do (note out 14 k))
  (loop for k from 0 below n for sum = 1 then (+ sum k) do (note out 15 sum))
  (loop for k from 1 to 5 do (note out 16 k) (incf k))
  (loop for f from 0.5 to 2 by 0.5 do (note out 17 (uint (* 2 f))))
  (do* ((a 0 (1+ a)) (b 1 (1+ (* 2 a)))) ((= a n)) (note out 18 b))
  (setf (aref out 19) (dotimes (k n k))))
