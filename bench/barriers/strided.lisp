;; Written with a stride of 64, then read and changed in runs of four. One barrier, between the loops, is enough.
;; args: --kernel strided --groups 2 --arg data=iota:512 --arg sums=zeros:2 --print sums
(define-shader strided (:compute :workgroup-size (64))
    (&uniform (data (:array :uint) :storage :read)
              (sums (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 256)))
  (let ((lid (local-invocation-index))
        (group (x (workgroup-id))))
    (loop for i from lid below 256 by 64
          do (setf (aref tile i) (aref data (+ (* 256 group) i))))
    (barrier)
    (loop for k from 1 below 4
          do (incf (aref tile (+ (* 4 lid) k)) (aref tile (+ (* 4 lid) (1- k))))
             (barrier))
    (atomic-incf (aref sums group) (* (1+ lid) (aref tile (+ (* 4 lid) 3))))))
