;; No invocation sees what another writes, so no barrier is needed.
;; args: --kernel nothing-shared --groups 2 --arg data=iota:128 --arg sums=zeros:2 --print sums
(define-shader nothing-shared (:compute :workgroup-size (64))
    (&uniform (data (:array :uint) :storage :read)
              (sums (:array :uint) :storage :read-write))
  (let ((lid (local-invocation-index))
        (group (x (workgroup-id)))
        (recent (make-array 4 :element-type :uint)))
    (dotimes (i 4)
      (setf (aref recent i) (aref data (+ (* 64 group) (mod (+ lid (* 16 i)) 64))))
      (barrier))
    (atomic-incf (aref sums group) (* (1+ lid) (+ (aref recent 0) (* 3 (aref recent (mod lid 4))))))))
