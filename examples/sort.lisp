;;; Sorts each run of +KEYS+ integers, a power of two, with a bitonic network.
;;;
;;;   kernelc run examples/sort.lisp -D +keys+=8 --groups 1 \
;;;       --arg data=5,-3,8,1,9,0,2,-7 --print data

(define-shader-constant +keys+ 256)

(define-shader-function put-in-order ((keys (:array :int)) (low :uint) (high :uint))
  (when (> (aref keys low) (aref keys high))
    (rotatef (aref keys low) (aref keys high))))

(define-shader sort (:compute :workgroup-size (+keys+))
    (&uniform (data (:array :int) :storage :read-write)
     &shared (keys (:array :int +keys+)))
  (let ((me (local-invocation-index))
        (mine (x (global-invocation-id))))
    (setf (aref keys me) (aref data mine))
    (barrier)
    (loop for run = 2 then (* 2 run) while (<= run +keys+) do
      (loop for gap = (floor run 2) then (floor gap 2) while (plusp gap) do
        (let ((partner (logxor me gap)))
          (when (< me partner)
            (if (logtest me run)
                (put-in-order keys partner me)
                (put-in-order keys me partner))))
        (barrier)))
    (setf (aref data mine) (aref keys me))))
