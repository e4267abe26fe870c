;; The write and the read have the same index form, which depends on the invocation; but two share each slot.
;; args: --kernel trap-same-index --groups 2 --arg data=iota:128 --arg sums=zeros:2 --print sums
(define-shader trap-same-index (:compute :workgroup-size (64))
    (&uniform (data (:array :uint) :storage :read)
              (sums (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 32)))
  (let ((lid (local-invocation-index))
        (group (x (workgroup-id))))
    (when (< lid 32)
      (setf (aref tile (mod lid 32)) (aref data (x (global-invocation-id)))))
    (barrier)
    (atomic-incf (aref sums group) (* (1+ lid) (aref tile (mod lid 32))))))
