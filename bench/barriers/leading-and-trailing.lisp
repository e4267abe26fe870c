;; Shared memory is already zero when the kernel starts, and nothing follows the last barrier.
;; args: --kernel leading-and-trailing --groups 2 --arg data=iota:128 --arg sums=zeros:2 --print sums
(define-shader leading-and-trailing (:compute :workgroup-size (64))
    (&uniform (data (:array :uint) :storage :read)
              (sums (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 64)))
  (let ((lid (local-invocation-index))
        (group (x (workgroup-id))))
    (barrier)
    (incf (aref tile lid) (aref data (x (global-invocation-id))))
    (barrier)
    (atomic-incf (aref sums group) (* (1+ lid) (aref tile (mod (+ lid 40) 64))))
    (barrier)))
