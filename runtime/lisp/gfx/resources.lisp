;;;; Buffers and storage images.

(in-package #:cl-gfx)

(defparameter *element-sizes*
  '(((unsigned-byte 8) . 1) ((signed-byte 8) . 1)
    ((unsigned-byte 16) . 2) ((signed-byte 16) . 2)
    ((unsigned-byte 32) . 4) ((signed-byte 32) . 4) (single-float . 4)
    ((unsigned-byte 64) . 8) ((signed-byte 64) . 8) (double-float . 8)))

(defun element-size (type)
  (or (cdr (assoc (upgraded-array-element-type type) *element-sizes* :test #'equal))
      (fail "The element type ~s has no layout on the device; use one of ~
             ~{~s~^, ~}."
            type (mapcar #'car *element-sizes*))))

(defun flatten (data)
  "The elements of the specialised array DATA as a simple vector, and their bytes."
  (unless (arrayp data)
    (fail "~s is not an array." data))
  (let* ((type (array-element-type data))
         (size (element-size type))
         (vector (cond ((typep data '(simple-array * (*))) data)
                       ((vectorp data) (copy-seq data))
                       (t (copy-seq (make-array (array-total-size data)
                                                :element-type type
                                                :displaced-to data))))))
    (values vector (* size (length vector)))))

;;; Buffers

(defstruct (buffer (:include object) (:copier nil))
  (size 0 :read-only t)
  usage
  ;; The runtime takes uniforms by value, so a buffer that only the host can
  ;; change keeps a copy of them, and a dispatch need not wait to read it.
  mirror)

(defun create-buffer (device &key size (usage '(:storage)) contents)
  "A buffer of SIZE bytes, which starts as the array CONTENTS and then zeros.
USAGE lists :STORAGE, :UNIFORM, :COPY-SRC and :COPY-DST."
  (live device 'device)
  (let ((size (check-count (or size (and contents (nth-value 1 (flatten contents))))
                           "A buffer's :SIZE"))
        (usage (uiop:ensure-list usage)))
    (dolist (use usage)
      (unless (member use '(:storage :uniform :copy-src :copy-dst))
        (fail "~s is not a usage; use :STORAGE, :UNIFORM, :COPY-SRC or :COPY-DST."
              use)))
    (let ((buffer (make-buffer
                   :device device :size size :usage usage
                   :handle (try-creating device "kernelBufferCreate"
                                         (sb-alien:unsigned 64) size
                                         pointer (kernelc:null-pointer)))))
      (when contents
        (write-buffer buffer contents))
      buffer)))

(define-destroyer destroy-buffer buffer "kernelBufferDestroy")

(defun check-range (buffer offset size)
  (check-count offset "An offset")
  (unless (<= (+ offset (check-count size "A size")) (buffer-size buffer))
    (fail "~d bytes at offset ~d go past the end of a buffer of ~d."
          size offset (buffer-size buffer))))

(defun write-buffer (buffer data &key (offset 0) element-type)
  "Write the specialised array DATA into BUFFER, OFFSET bytes from its start.
With an ELEMENT-TYPE of :HALF, DATA is any sequence of reals, which are rounded."
  (unless (member element-type '(nil :half))
    (fail "An array is written as its own element type, or as :HALF; not as ~s."
          element-type))
  (live buffer 'buffer)
  (multiple-value-bind (vector size)
      (flatten (if element-type (map '(vector (unsigned-byte 16)) #'half-bits data) data))
    (check-range buffer offset size)
    (kernelc:with-octets (bytes vector)
      (try buffer "kernelBufferWrite" (sb-alien:unsigned 64) offset
           (sb-alien:unsigned 64) size pointer bytes))
    (let ((mirror (buffer-mirror buffer)))
      (when (and (not mirror) (= size (buffer-size buffer))
                 (not (member :storage (buffer-usage buffer))))
        (setf mirror (make-array size :element-type '(unsigned-byte 8))))
      (when mirror
        (kernelc:with-octets (bytes vector)
          (replace mirror
                   (kernelc:copy-foreign-bytes
                    bytes size (make-array size :element-type '(unsigned-byte 8)))
                   :start1 offset))
        (setf (buffer-mirror buffer) mirror))))
  buffer)

(defun read-buffer (buffer &key (element-type '(unsigned-byte 8)) (offset 0) count)
  "A vector of COUNT elements of BUFFER, from OFFSET bytes on; by default, all
that are left. It waits for the work that was queued before. An ELEMENT-TYPE of
:HALF gives single floats."
  (when (eq element-type :half)
    (return-from read-buffer
      (map '(vector single-float) #'half-value
           (read-buffer buffer :element-type '(unsigned-byte 16)
                               :offset offset :count count))))
  (live buffer 'buffer)
  (check-range buffer offset 0)
  (let* ((each (element-size element-type))
         (count (or count (floor (- (buffer-size buffer) offset) each)))
         (size (* each (check-count count "A count"))))
    (check-range buffer offset size)
    (let ((vector (make-array count :element-type element-type)))
      (kernelc:with-octets (bytes vector)
        (try buffer "kernelBufferRead" (sb-alien:unsigned 64) offset
             (sb-alien:unsigned 64) size pointer bytes))
      vector)))

(defun copy-buffer (source target &key (source-offset 0) (target-offset 0) size)
  "Copy SIZE bytes on the device; by default, all that are left of SOURCE."
  (live target 'buffer (object-device (live source 'buffer)))
  (check-range source source-offset (or size 0))
  (let ((size (or size (- (buffer-size source) source-offset))))
    (check-range target target-offset size)
    (setf (buffer-mirror target) nil)
    (try source "kernelBufferCopy" (sb-alien:unsigned 64) source-offset
         pointer (handle target) (sb-alien:unsigned 64) target-offset
         (sb-alien:unsigned 64) size))
  target)

(defun buffer-octets (buffer)
  (cond ((buffer-mirror buffer))
        ((member :storage (buffer-usage buffer)) (read-buffer buffer))
        (t (setf (buffer-mirror buffer) (read-buffer buffer)))))

;;; Images

(defparameter *image-formats*
  '((:rgba32f single-float 4) (:r32f single-float 1) (:rgba8 (unsigned-byte 8) 4)
    (:r32ui (unsigned-byte 32) 1) (:r32i (signed-byte 32) 1))
  "Each with its channels' type and number, in the order of KernelImageFormat.")

(defstruct (image (:include object) (:copier nil))
  (width 0 :read-only t) (height 0 :read-only t) (format nil :read-only t))

(defun create-image (device &key width height (format :rgba8))
  "A storage image of zeros."
  (live device 'device)
  (let ((code (or (position format *image-formats* :key #'first)
                  (fail "~s is not a format; use one of ~{~s~^, ~}."
                        format (mapcar #'first *image-formats*)))))
    (check-count width "An image's :WIDTH" #xffffffff)
    (check-count height "An image's :HEIGHT" #xffffffff)
    (make-image :device device :width width :height height :format format
                :handle (try-creating device "kernelImageCreate" sb-alien:int code
                                      (sb-alien:unsigned 32) width
                                      (sb-alien:unsigned 32) height
                                      pointer (kernelc:null-pointer)))))

(define-destroyer destroy-image image "kernelImageDestroy")

(defun write-image (image data)
  "Fill IMAGE from the specialised array DATA, row by row."
  (live image 'image)
  (multiple-value-bind (vector size) (flatten data)
    (kernelc:with-octets (bytes vector)
      (try image "kernelImageWrite" (sb-alien:unsigned 64) size pointer bytes)))
  image)

(defun read-image (image)
  "A vector of the channels of IMAGE, row by row."
  (live image 'image)
  (destructuring-bind (type channels) (rest (assoc (image-format image)
                                                   *image-formats*))
    (let* ((count (* (image-width image) (image-height image) channels))
           (vector (make-array count :element-type type)))
      (kernelc:with-octets (bytes vector)
        (try image "kernelImageRead"
             (sb-alien:unsigned 64) (* count (element-size type)) pointer bytes))
      vector)))
