;; A Walsh transform in radix 4, with a last radix-2 step for odd powers; the size is a run-time power of two.
;; Follows the shared-memory kernel of fastWalshTransform in the CUDA samples.
;; args: --groups 2 --arg bits=5 --arg data=4,2,0,7,5,0,6,1,2,3,6,3,7,2,3,0,6,8,2,6,5,1,2,3,3,0,8,0,5,1,6,7,8,4,6,4,3,6,6,5,7,8,7,2,0,0,7,7,3,7,7,2,7,6,1,1,2,5,6,5,1,7,8,8 --print data
(define-shader-constant +b+ 8)
(define-shader walsh (:compute :workgroup-size (+b+))
    (&uniform (bits :int) (data (:array :int) :storage :read-write)
     &shared (run (:array :int (* 4 +b+))))
  ;; The host promises:
  (unless (and (<= 2 bits 12) (= (ash 1 bits) (* 4 +b+))) (return-from walsh))
  (let* ((tid (int (local-invocation-index))) (n (ash 1 bits)) (base (ash (int (x (workgroup-id))) bits)))
    (do ((k tid (+ k +b+))) ((>= k n)) (setf (aref run k) (aref data (+ base k))))
    (do ((stride (ash n -2) (ash stride -2))) ((<= stride 0))
      (let* ((low (logand tid (1- stride))) (i0 (+ (ash (- tid low) 2) low)) (i1 (+ i0 stride)) (i2 (+ i1 stride)) (i3 (+ i2 stride)))
        (barrier)
        (let ((a (+ (aref run i0) (aref run i2))) (b (+ (aref run i1) (aref run i3)))
              (c (- (aref run i0) (aref run i2))) (d (- (aref run i1) (aref run i3))))
          (setf (aref run i0) (+ a b) (aref run i1) (- a b) (aref run i2) (+ c d) (aref run i3) (- c d)))))
    (when (oddp bits)
      (barrier)
      (do ((k tid (+ k +b+))) ((>= k (truncate n 2)))
        (let ((a (aref run (* 2 k))) (b (aref run (1+ (* 2 k)))))
          (setf (aref run (* 2 k)) (+ a b) (aref run (1+ (* 2 k))) (- a b)))))
    (barrier)
    (do ((k tid (+ k +b+))) ((>= k n)) (setf (aref data (+ base k)) (aref run k)))))
