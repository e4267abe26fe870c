;;; Replaces each run of +WIDTH+ numbers by its running sums, as Hillis and
;;; Steele do: in each round, add what lies twice as far back.
;;;
;;;   kernelc run examples/scan.lisp -D +width+=8 --groups 2 \
;;;       --arg data=fill:16:1 --print data

(define-shader-constant +width+ 256)

(define-shader scan (:compute :workgroup-size (+width+))
    (&uniform (data (:array :uint) :storage :read-write)
     &shared (sums (:array :uint +width+)))
  (let ((me (local-invocation-index))
        (mine (x (global-invocation-id))))
    (setf (aref sums me) (aref data mine))
    (do ((reach 1 (* 2 reach)))
        ((>= reach +width+))
      (barrier)
      (let ((behind (if (>= me reach) (aref sums (- me reach)) 0)))
        (barrier)
        (incf (aref sums me) behind)))
    (setf (aref data mine) (aref sums me))))
