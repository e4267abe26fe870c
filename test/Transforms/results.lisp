;; Kernels at the edges of what the passes assume, and their right values.

;; RUN: %everywhere %s --kernel wide-count --groups 1 --arg trips=0,0 --print trips | FileCheck %s --check-prefix=WIDE
;; WIDE: trips: 7 6001{{$}}
(define-shader wide-count (:compute)
    (&uniform (trips (:array :int) :storage :read-write))
  (do ((i -2100000000 (+ i 600000000))) ((>= i 1500000001))
    (incf (aref trips 0)))
  ;; Here the span is known only once the outer loop is unrolled.
  (dotimes (round 2)
    (do ((i (- -2000000000 round) (+ i 1000000))) ((>= i 1000000000))
      (incf (aref trips 1)))))

;; RUN: %everywhere %s --kernel stale-test --merge 2 --groups 3 --arg rounds=2 --arg marks=1,0,0,0,0,0 --arg sum=0 --print sum \
;; RUN:   | FileCheck %s --check-prefix=STALE
;; STALE: sum: 11{{$}}
(define-shader stale-test (:compute :workgroup-size (2))
    (&uniform (rounds :uint) (marks (:array :uint) :storage :read-write) (sum :uint :storage :read-write))
  (let* ((place (x (global-invocation-id))) (mark (aref marks place)))
    (dotimes (round rounds)
      (incf (aref marks place) 3)
      (let ((now (aref marks place)))
        (unless (zerop mark) (atomic-incf sum now))))))

;; RUN: %everywhere %s --kernel spared-atomic --merge 2 --groups 3 --arg cells=fill:6:4 --print cells | FileCheck %s --check-prefix=SPARED
;; SPARED: cells: 9 5 9 5 9 5{{$}}
(define-shader spared-atomic (:compute :workgroup-size (2))
    (&uniform (cells (:array :uint) :storage :read-write))
  (let* ((place (x (global-invocation-id))) (amount (- 1 (local-invocation-index))))
    (when (= amount 1) (setf (aref cells place) 9))
    ;; For the second invocation this names the cell that the first has just stored to.
    (unless (zerop amount) (atomic-incf (aref cells (logxor place 1)) amount))))
