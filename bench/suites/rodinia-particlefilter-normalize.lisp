;; Every workgroup scales its weights, and the first invocation of all then sums them all: a race between workgroups.
;; Follows the normalising kernel of Rodinia's particlefilter.
;; args: --groups 2 --arg particles=13 --arg total=50 --arg weights=5,6,3,0,4,8,1,3,7,3,4,3,3 --arg running=zeros:13
;; expect: race
(define-shader-constant +b+ 8)
(define-shader normalise (:compute :workgroup-size (+b+))
    (&uniform (particles :int) (total (:array :int) :storage :read)
              (weights (:array :int) :storage :read-write) (running (:array :int) :storage :read-write)
     &shared (sum :int))
  (let ((tx (local-invocation-index)) (i (int (x (global-invocation-id)))))
    (when (= tx 0) (setf sum (aref total 0)))
    (barrier)
    (when (< i particles) (setf (aref weights i) (truncate (* 1000 (aref weights i)) sum)))
    (memory-barrier-buffer)
    (barrier)
    (when (= i 0)
      (setf (aref running 0) (aref weights 0))
      (loop for k from 1 below particles do (setf (aref running k) (+ (aref weights k) (aref running (1- k))))))))
