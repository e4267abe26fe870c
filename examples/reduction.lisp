;;; Sums a buffer. Each workgroup halves its tile until one number is left.
;;;
;;;   kernelc run examples/reduction.lisp --groups 4 \
;;;       --arg terms=iota:1000 --arg sum=0 --print sum

(define-shader-constant +width+ 256)

(define-shader reduction (:compute :workgroup-size (+width+))
    (&uniform (terms (:array :uint) :storage :read)
              (sum :uint :storage :read-write)
     &shared (tile (:array :uint +width+)))
  (let ((me (local-invocation-index)))
    ;; Past the end of TERMS this reads 0.
    (setf (aref tile me) (aref terms (x (global-invocation-id))))
    (barrier)
    (loop for half = (floor +width+ 2) then (floor half 2)
          while (plusp half)
          do (when (< me half)
               (incf (aref tile me) (aref tile (+ me half))))
             (barrier))
    (when (zerop me)
      (atomic-incf sum (aref tile 0)))))
