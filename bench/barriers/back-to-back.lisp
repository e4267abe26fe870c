;; Three barriers in a row do the work of one.
;; args: --kernel back-to-back --groups 2 --arg data=iota:128 --arg sums=zeros:2 --print sums
(define-shader back-to-back (:compute :workgroup-size (64))
    (&uniform (data (:array :uint) :storage :read)
              (sums (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 64)))
  (let ((lid (local-invocation-index))
        (group (x (workgroup-id))))
    (setf (aref tile lid) (aref data (x (global-invocation-id))))
    (barrier)
    (barrier)
    (barrier)
    (atomic-incf (aref sums group) (* (1+ lid) (aref tile (- 63 lid))))))
