;; Without the barrier there would be no race, but the second atomic would give a count that is not finished.
;; args: --kernel trap-atomic-result --groups 2 --arg data=iota:128 --arg sums=zeros:2 --print sums
(define-shader trap-atomic-result (:compute :workgroup-size (64))
    (&uniform (data (:array :uint) :storage :read)
              (sums (:array :uint) :storage :read-write)
     &shared (votes (:array :uint 64)))
  (let ((lid (local-invocation-index))
        (group (x (workgroup-id)))
        (v (aref data (x (global-invocation-id)))))
    (atomic-incf (aref votes (mod (* v v) 64)) v)
    (atomic-incf (aref votes (- 63 lid)) 1)
    (barrier)
    (atomic-incf (aref sums group) (* (1+ lid) (atomic-incf (aref votes lid) 1)))))
