;; Takes from each inner tile the product of its two perimeter tiles, in place. Follows the internal kernel of Rodinia's lud.
;; args: --groups 2,2 --arg dim=12 --arg offset=0 --arg m=6,2,8,8,7,5,1,4,0,2,6,1,4,0,1,4,1,3,1,4,1,7,0,5,8,6,4,2,0,8,3,1,2,4,0,2,3,4,4,8,3,4,7,8,2,4,5,0,4,0,0,0,8,8,3,8,7,3,7,1,6,7,8,6,8,4,3,3,5,3,2,6,5,0,2,0,1,4,6,2,0,1,6,8,4,3,4,0,7,2,2,4,7,0,4,5,5,8,5,3,0,4,3,5,2,0,5,6,1,7,4,8,3,3,8,0,1,4,1,2,6,0,6,0,4,4,3,1,8,2,6,5,7,2,4,2,0,8,6,8,2,8,8,0 --print m
(define-shader-constant +b+ 4)
(define-shader internal (:compute :workgroup-size (+b+ +b+))
    (&uniform (dim :int) (offset :int) (m (:array :int) :storage :read-write)
     &shared (above (:array (:array :int +b+) +b+)) (beside (:array (:array :int +b+) +b+)))
  ;; The host promises:
  (unless (and (<= 0 offset 4096) (<= dim 4096) (= dim (+ offset (* +b+ (1+ (int (x (num-workgroups)))))))
               (= (x (num-workgroups)) (y (num-workgroups))))
    (return-from internal))
  (let* ((tx (int (x (local-invocation-id)))) (ty (int (y (local-invocation-id))))
         (row (+ offset (* (1+ (int (y (workgroup-id)))) +b+))) (col (+ offset (* (1+ (int (x (workgroup-id)))) +b+)))
         (sum 0))
    (setf (aref (aref above ty) tx) (aref m (+ (* (+ offset ty) dim) col tx)))
    (setf (aref (aref beside ty) tx) (aref m (+ (* (+ row ty) dim) offset tx)))
    (barrier)
    (dotimes (i +b+) (incf sum (* (aref (aref beside ty) i) (aref (aref above i) tx))))
    (decf (aref m (+ (* (+ row ty) dim) col tx)) sum)))
