;; Loops whose stride is known only at run time.
;; RUN: kernelc check --races %s 2>%t.notes | FileCheck %s --match-full-lines
;; RUN: %exits 4 kernelc run %s $(sed -n 's/.*to see it, run with \(.*stride-too-short.*\)/\1/p' %t.notes)
;; RUN: %exits 4 kernelc run %s $(sed -n 's/.*to see it, run with \(.*after-a-loop.*\)/\1/p' %t.notes)
;; RUN: %exits 4 kernelc run %s $(sed -n 's/.*to see it, run with \(.*far-element.*\)/\1/p' %t.notes)

;; CHECK: over-the-grid: race-free
(define-shader over-the-grid (:compute :workgroup-size (64))
    (&uniform (data (:array :uint) :storage :read-write))
  (do ((at (x (global-invocation-id)) (+ at (* 64 (x (num-workgroups)))))) ((>= at (length data)))
    (incf (aref data at))))

;; The last invocation's first element is the first one's second.
;; CHECK-NEXT: stride-too-short: race
(define-shader stride-too-short (:compute :workgroup-size (64))
    (&uniform (data (:array :uint) :storage :read-write))
  (do ((at (x (global-invocation-id)) (+ at (1- (* 64 (x (num-workgroups))))))) ((>= at (length data)))
    (incf (aref data at))))

;; With `n` near 2^32 the index wraps, into the elements of others.
;; CHECK-NEXT: may-wrap: unknown
(define-shader may-wrap (:compute :workgroup-size (64))
    (&uniform (n :uint) (data (:array :uint) :storage :read-write))
  (do ((at (x (global-invocation-id)) (+ at (* 64 (x (num-workgroups)))))) ((>= at n))
    (incf (aref data at))))

;; CHECK-NEXT: downward: race-free
(define-shader downward (:compute :workgroup-size (8))
    (&uniform (n :int) &shared (tile (:array :uint 512)))
  (do ((at (- 511 (int (local-invocation-index))) (- at (+ 8 (logand n 7))))) ((< at 0))
    (incf (aref tile at))))

;; CHECK-NEXT: downward-too-short: race
(define-shader downward-too-short (:compute :workgroup-size (8))
    (&uniform (n :int) &shared (tile (:array :uint 512)))
  (do ((at (- 511 (int (local-invocation-index))) (- at (+ 7 (logand n 7))))) ((< at 0))
    (incf (aref tile at))))

;; A witness's buffers are short enough for the run to get past a loop over one,
;; CHECK-NEXT: after-a-loop: race
(define-shader after-a-loop (:compute :workgroup-size (1))
    (&uniform (in (:array :uint) :storage :read) (total :uint :storage :read-write))
  (let ((sum 0))
    (dotimes (at (length in)) (incf sum (aref in at)))
    (incf total sum)))

;; and yet as long as its other accesses need.
;; CHECK-NEXT: far-element: race
(define-shader far-element (:compute :workgroup-size (4))
    (&uniform (data (:array :uint) :storage :read-write))
  (incf (aref data 50000))
  (dotimes (at (min (length data) 100)) (atomic-incf (aref data at))))
