;;;; Floats of 16 bits, for which Common Lisp has no type.

(in-package #:cl-gfx)

(defconstant +half-infinity+ #x7c00)

(defun half-magnitude-bits (magnitude)
  ;; A significand that rounds up to 2048 carries into the exponent, as it should.
  (let ((exponent (max 0 (- (integer-length (floor (* magnitude (expt 2 24)))) 11))))
    (min +half-infinity+
         (+ (ash exponent 10) (round (* magnitude (expt 2 (- 24 exponent))))))))

(defun half-bits (number)
  "The bits of the half that is nearest to NUMBER, with ties to even."
  (unless (realp number)
    (fail "~s is not a real number." number))
  (logior (if (minusp (if (floatp number) (float-sign number) number)) #x8000 0)
          (cond ((and (floatp number) (sb-ext:float-nan-p number)) #x7e00)
                ((and (floatp number) (sb-ext:float-infinity-p number)) +half-infinity+)
                (t (half-magnitude-bits (abs (rational number)))))))

(defun half-value (bits)
  "The single float that equals the half of BITS."
  (let* ((exponent (ldb (byte 5 10) bits))
         (fraction (ldb (byte 10 0) bits))
         (magnitude
           (case exponent
             (0 (scale-float (float fraction) -24))
             (31 (sb-kernel:make-single-float (if (zerop fraction) #x7f800000 #x7fc00000)))
             (t (scale-float (float (+ 1024 fraction)) (- exponent 25))))))
    (if (logbitp 15 bits) (- magnitude) magnitude)))
