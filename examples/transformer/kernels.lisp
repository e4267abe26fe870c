;;; The kernels of one step of a small transformer: a block in Llama's style,
;;; with weights and activations of 8 bits, and a cache of halves.
;;;
;;;   kernelc check --require race-free examples/transformer/kernels.lisp

(define-shader-constant +width+ 64)
(define-shader-constant +head-width+ 16)
(define-shader-constant +context+ 32)

;;; Each row of a matrix is signed bytes, with a half for its scale.
(define-shader embed (:compute :workgroup-size (+width+))
    (&uniform (token :uint)
              (weights (:array :int8) :storage :read)
              (scales (:array :half) :storage :read)
              (out (:array :float) :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (setf (aref out i)
          (* (float (aref scales token)) (aref weights (+ (* token +width+) i))))))

(define-shader rms-norm (:compute :workgroup-size (+width+))
    (&uniform (in (:array :float) :storage :read)
              (gains (:array :half) :storage :read)
              (out (:array :float) :storage :read-write)
     &shared (squares (:array :float +width+)))
  (let* ((me (local-invocation-index))
         (i (x (global-invocation-id)))
         (value (aref in i)))
    (setf (aref squares me) (* value value))
    (barrier)
    (loop for stride = (floor +width+ 2) then (floor stride 2)
          while (plusp stride)
          do (when (< me stride)
               (incf (aref squares me) (aref squares (+ me stride))))
             (barrier))
    (setf (aref out i)
          (* value (float (aref gains me))
             (inversesqrt (+ (/ (aref squares 0) +width+) 1e-5))))))

;;; Each workgroup turns a block of activations into bytes, with a scale.
(define-shader quantise (:compute :workgroup-size (+width+))
    (&uniform (in (:array :float) :storage :read)
              (bytes (:array :int8) :storage :read-write)
              (scales (:array :float) :storage :read-write)
     &shared (largest :uint))
  (let* ((i (x (global-invocation-id)))
         (value (aref in i)))
    ;; Floats of one sign are in the order of their bits.
    (atomic-max largest (float-bits (abs value)))
    (barrier)
    (let ((scale (/ (max (bits-float largest) 1e-20) 127)))
      (setf (aref bytes i) (int8 (round value scale)))
      (when (zerop (local-invocation-index))
        (setf (aref scales (x (workgroup-id))) scale)))))

;;; OUT = KEEP * OUT + WEIGHTS * IN. It reads the bytes four at a time.
(define-shader multiply (:compute :workgroup-size (+width+))
    (&uniform (keep :bool)
              (weights (:array :uint) :storage :read)
              (weight-scales (:array :half) :storage :read)
              (blocks :uint)
              (in (:array :uint) :storage :read)
              (in-scales (:array :float) :storage :read)
              (out (:array :float) :storage :read-write))
  (let ((row (x (global-invocation-id)))
        (words (floor +width+ 4)))
    (flet ((block-product (part)
             (loop for word from (* part words) below (* (1+ part) words)
                   sum (dot-4x8 (aref weights (+ (* row blocks words) word))
                                (aref in word)))))
      (setf (aref out row)
            (+ (if keep (aref out row) 0)
               (* (float (aref weight-scales row))
                  (loop for part from 0 below blocks
                        sum (* (aref in-scales part) (block-product part)))))))))

;;; Rotary position embedding: each pair turns by an angle of its own.
(define-shader rotate (:compute :workgroup-size ((floor +width+ 2)))
    (&uniform (position :uint)
              (pairs (:array :vec2) :storage :read-write))
  (let* ((i (x (global-invocation-id)))
         (pair (aref pairs i))
         (angle (* position
                   (expt 10000.0 (/ (* -2.0 (mod i (floor +head-width+ 2)))
                                    +head-width+)))))
    (setf (aref pairs i)
          (+ (* (cos angle) pair) (* (sin angle) (vec2 -1 1) (yx pair))))))

(define-shader remember (:compute :workgroup-size (+width+))
    (&uniform (position :uint)
              (in (:array :float) :storage :read)
              (cache (:array :half) :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (setf (aref cache (+ (* position +width+) i)) (half (aref in i)))))

;;; A workgroup for each head. An invocation scores one earlier token, and then
;;; works out one number of the result.
(define-shader attend (:compute :workgroup-size (+context+))
    (&uniform (position :uint)
              (query (:array :float) :storage :read)
              (keys (:array :half) :storage :read)
              (values (:array :half) :storage :read)
              (out (:array :float) :storage :read-write)
     &shared (scores (:array :float +context+)))
  (assume (< position +context+))
  (let ((me (local-invocation-index))
        (head (* (x (workgroup-id)) +head-width+)))
    (flet ((cached (cache token i)
             (float (aref cache (+ (* token +width+) head i)))))
      (setf (aref scores me)
            (* (inversesqrt (float +head-width+))
               (loop for i from 0 below +head-width+
                     sum (* (aref query (+ head i)) (cached keys me i)))))
      (barrier)
      (when (< me +head-width+)
        (let ((top (loop for token from 0 to position maximize (aref scores token))))
          (loop for token from 0 to position
                for weight = (exp (- (aref scores token) top))
                sum weight into total
                sum (* weight (cached values token me)) into mixed
                finally (setf (aref out (+ head me)) (/ mixed total))))))))

;;; SwiGLU.
(define-shader gate (:compute :workgroup-size (+width+))
    (&uniform (gates (:array :float) :storage :read)
              (hidden (:array :float) :storage :read-write))
  (let* ((i (x (global-invocation-id)))
         (gate (aref gates i)))
    (setf (aref hidden i) (* (aref hidden i) (/ gate (1+ (exp (- gate))))))))
