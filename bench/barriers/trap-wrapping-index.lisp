;; Over unbounded integers LID + BIAS is past every slot written. In 32 bits it is LID - 32.
;; args: --kernel trap-wrapping-index --groups 2 --arg bias=4294967264 --arg data=iota:128 --arg sums=zeros:2 --print sums
(define-shader trap-wrapping-index (:compute :workgroup-size (64))
    (&uniform (bias :uint)
              (data (:array :uint) :storage :read)
              (sums (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 128)))
  (let ((lid (local-invocation-index))
        (group (x (workgroup-id))))
    (setf (aref tile lid) (aref data (x (global-invocation-id))))
    (barrier)
    (when (>= bias 64)
      (atomic-incf (aref sums group) (* (1+ lid) (aref tile (+ lid bias)))))))
