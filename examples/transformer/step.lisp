;;;; Feeds a prompt to the transformer of kernels.lisp, a step for each token, and
;;;; prints the logits of the token to come. The weights are pseudo-random.
;;;;
;;;;   kernelc run examples/transformer/step.lisp

(asdf:load-system :clsl/vulkan)
(asdf:load-system :cl-gfx/vulkan)

(defpackage #:transformer
  (:use #:cl #:clsl)
  (:local-nicknames (#:gfx #:cl-gfx)))
(in-package #:transformer)

(load (merge-pathnames "kernels.lisp" *load-truename*))

(defparameter *width* 64)
(defparameter *heads* 4)
(defparameter *context* 32)
(defparameter *hidden-width* 192)
(defparameter *vocabulary* 128)
(defparameter *prompt* "To be, or not to")

;;; Launching

(defvar *device*)
(defvar *pipelines* (make-hash-table))

(defun make-pipeline (shader)
  "The pipeline of SHADER, and the layout of its one group of bindings."
  (let* ((program (compile-program (list :compute shader)))
         (layouts (loop for entries in (program-layout-entries program)
                        collect (gfx:create-bind-group-layout *device* entries)))
         (module (gfx:create-shader-module *device* (program-spirv program :compute))))
    (list (gfx:create-compute-pipeline *device* :module module
                                                :bind-group-layouts layouts)
          (nth (uniform-group-index :material) layouts))))

(defun launch (shader groups uniforms &rest buffers)
  (destructuring-bind (pipeline layout)
      (or (gethash shader *pipelines*)
          (setf (gethash shader *pipelines*) (make-pipeline shader)))
    (let ((bindings (loop for buffer in buffers
                          for binding from 1
                          collect (list binding buffer))))
      (when uniforms
        (push (list 0 (gfx:create-buffer
                       *device* :usage '(:uniform)
                                :contents (coerce uniforms '(vector (unsigned-byte 32)))))
              bindings))
      (gfx:with-frame (frame *device*)
        (gfx:with-compute-pass (pass frame)
          (gfx:set-pipeline pass pipeline)
          (gfx:set-bind-group pass (uniform-group-index :material)
                              (gfx:create-bind-group *device* layout bindings))
          (gfx:dispatch pass groups))))))

(defun zeros (bytes)
  (gfx:create-buffer *device* :size bytes))

(defun floats (count)
  (zeros (* 4 count)))

;;; Weights

(defvar *seed* 1)

(defun random-byte ()
  (setf *seed* (mod (+ (* *seed* 1664525) 1013904223) (expt 2 32)))
  (- (ash *seed* -24) 128))

(defun random-halves (count mean)
  (gfx:write-buffer (zeros (* 2 count))
                    (loop repeat count collect (* mean (1+ (/ (random-byte) 256))))
                    :element-type :half))

(defstruct matrix rows columns weights scales)

(defun random-matrix (rows columns)
  (let ((bytes (make-array (* rows columns) :element-type '(signed-byte 8))))
    (make-matrix :rows rows :columns columns
                 :weights (gfx:create-buffer *device*
                                             :contents (map-into bytes #'random-byte))
                 :scales (random-halves rows 1/512))))

;;; The model

(defun normalized (in gains)
  (let ((out (floats *width*)))
    (launch 'rms-norm 1 '() in gains out)
    out))

(defun product (matrix in &key onto)
  (let* ((blocks (/ (matrix-columns matrix) *width*))
         (bytes (zeros (matrix-columns matrix)))
         (scales (floats blocks))
         (out (or onto (floats (matrix-rows matrix)))))
    (launch 'quantise blocks '() in bytes scales)
    (launch 'multiply (/ (matrix-rows matrix) *width*) (list (if onto 1 0) blocks)
            (matrix-weights matrix) (matrix-scales matrix) bytes scales out)
    out))

(defun make-attention ()
  "A function that adds to a state what it finds in the states before."
  (let ((gains (random-halves *width* 1))
        (matrices (loop repeat 4 collect (random-matrix *width* *width*)))
        (keys (zeros (* 2 *context* *width*)))
        (values (zeros (* 2 *context* *width*))))
    (lambda (state position)
      (destructuring-bind (to-query to-key to-value to-state) matrices
        (let* ((in (normalized state gains))
               (query (product to-query in))
               (key (product to-key in))
               (found (floats *width*))
               (at (list position)))
          (launch 'rotate 1 at query)
          (launch 'rotate 1 at key)
          (launch 'remember 1 at key keys)
          (launch 'remember 1 at (product to-value in) values)
          (launch 'attend *heads* at query keys values found)
          (product to-state found :onto state))))))

(defun make-feed-forward ()
  (let ((gains (random-halves *width* 1))
        (to-gates (random-matrix *hidden-width* *width*))
        (to-hidden (random-matrix *hidden-width* *width*))
        (to-state (random-matrix *width* *hidden-width*)))
    (lambda (state)
      (let* ((in (normalized state gains))
             (hidden (product to-hidden in)))
        (launch 'gate (/ *hidden-width* *width*) '() (product to-gates in) hidden)
        (product to-state hidden :onto state)))))

(defun make-transformer ()
  "A function from a token and its position to the logits of the next."
  (let ((embedding (random-matrix *vocabulary* *width*))
        (attention (make-attention))
        (feed-forward (make-feed-forward))
        (gains (random-halves *width* 1)))
    (lambda (token position)
      (let ((state (floats *width*)))
        (launch 'embed 1 (list token)
                (matrix-weights embedding) (matrix-scales embedding) state)
        (funcall attention state position)
        (funcall feed-forward state)
        (product embedding (normalized state gains))))))

(gfx:with-device (*device*)
  (loop with transformer = (make-transformer)
        for character across *prompt*
        for position from 0
        for logits = (funcall transformer (char-code character) position)
        finally (format t "~{~,4f~^ ~}~%"
                        (coerce (gfx:read-buffer logits :element-type 'single-float)
                                'list))))
