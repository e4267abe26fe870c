;; No read comes between the two writes, but the second must land last.
;; args: --kernel trap-write-after-write --groups 2 --arg data=iota:128 --arg sums=zeros:2 --print sums
(define-shader trap-write-after-write (:compute :workgroup-size (64))
    (&uniform (data (:array :uint) :storage :read)
              (sums (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 64)))
  (let ((lid (local-invocation-index))
        (group (x (workgroup-id))))
    (setf (aref tile lid) (aref data (x (global-invocation-id))))
    (barrier)
    (when (< lid 20)
      (setf (aref tile (+ lid 40)) 1000))
    (barrier)
    (atomic-incf (aref sums group) (* (1+ lid) (aref tile lid)))))
