;; There is no shared memory, yet one barrier is needed. The first, before the memory barrier, orders no buffer.
;; args: --kernel trap-buffer-order --groups 2 --arg cells=iota:128 --arg sums=zeros:2 --print sums
(define-shader trap-buffer-order (:compute :workgroup-size (64))
    (&uniform (cells (:array :uint) :storage :read-write)
              (sums (:array :uint) :storage :read-write))
  (let ((lid (local-invocation-index))
        (group (x (workgroup-id)))
        (gid (x (global-invocation-id))))
    (setf (aref cells gid) (* (aref cells gid) (+ lid 2)))
    (barrier)
    (memory-barrier-buffer)
    (barrier)
    (atomic-incf (aref sums group) (* (1+ lid) (aref cells (+ (* 64 group) (- 63 lid)))))))
