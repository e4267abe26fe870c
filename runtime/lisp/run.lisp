;;;; What `kernelc run` gives SBCL: sbcl --script run.lisp FILE [OPTION VALUE]...
;;;; The option expand-into makes it write the file with its macros expanded.

(require :asdf)

(defpackage #:kernelc/run (:use #:cl))
(in-package #:kernelc/run)

(defun load-systems (folder)
  (push folder asdf:*central-registry*)
  (let ((*standard-output* (make-broadcast-stream))
        (*error-output* (make-broadcast-stream))
        (systems '("clsl/vulkan" "cl-gfx/vulkan")))
    ;; Without a cache that can be written, the sources serve.
    (handler-case (mapc #'asdf:load-system systems)
      (file-error ()
        (dolist (system systems)
          (asdf:operate 'asdf:load-source-op system))))
    (mapc #'asdf:register-immutable-system
          (list* "kernelc" "clsl" "cl-gfx" systems))))

(load-systems (uiop:pathname-directory-pathname *load-truename*))

(defun apply-option (name value)
  (cond ((string= name "device")
         (sb-alien:alien-funcall
          (sb-alien:extern-alien "setenv" (function sb-alien:int sb-alien:c-string
                                                    sb-alien:c-string sb-alien:int))
          "KERNEL_DEVICE" value 1))
        ((string= name "interpreter")
         (setf cl-gfx:*interpreter* (read-from-string value)))
        ((string= name "constant")
         (let ((split (position #\= value)))
           (push (cons (subseq value 0 split) (subseq value (1+ split)))
                 (getf clsl:*compile-options* :constants))))
        (t (setf (getf clsl:*compile-options* (intern (string-upcase name) :keyword))
                 (and (plusp (length value)) value)))))

(defun skip-blanks (stream)
  (loop while (eql (peek-char t stream nil) #\;)
        do (read-line stream nil)))

(defun read-source (pathname)
  "The text of a file, with no byte-order mark, and a newline for any line end."
  (uiop:frob-substrings
   (string-left-trim (list (code-char #xfeff))
                     (uiop:read-file-string pathname
                                            :external-format '(:utf-8 :replacement #\?)))
   (list uiop:+crlf+ uiop:+cr+)
   uiop:+lf+))

(defun process-forms (name text function)
  "Call FUNCTION on the forms of TEXT, that of the file NAME. Give the exit status."
  (let* ((*load-pathname* (uiop:parse-native-namestring name))
         (*load-truename* (truename *load-pathname*))
         (*package* (find-package '#:cl-user))
         (*compile-verbose* nil)
         (stream (make-string-input-stream text))
         (start 0))
    (labels ((report (severity condition)
               (ignore-errors (finish-output))
               (format *error-output* "~a:~d:~d: ~a: ~a~%" name
                       (1+ (count #\Newline text :end start))
                       (- start (or (position #\Newline text :end start :from-end t)
                                    -1))
                       severity (write-to-string condition :escape nil :pretty nil)))
             (stop (condition status)
               (report "error" condition)
               (return-from process-forms status))
             (next-form ()
               (skip-blanks stream)
               (setf start (file-position stream))
               (handler-bind (((or reader-error end-of-file)
                                (lambda (condition) (stop condition 1))))
                 (read stream nil stream))))
      (handler-bind (((or clsl:shader-warning cl-gfx:gfx-warning)
                       (lambda (condition)
                         (report "warning" condition)
                         (muffle-warning condition)))
                     ((or style-warning sb-ext:compiler-note) #'muffle-warning))
        (let ((sb-ext:*invoke-debugger-hook*
                (lambda (condition hook)
                  (declare (ignore hook))
                  (stop condition (typecase condition
                                    (clsl:shader-error 1)
                                    (cl-gfx:race-error 4)
                                    (t 3))))))
          (loop for form = (next-form)
                until (eq form stream)
                do (funcall function form))
          (finish-output)
          0)))))

(defun run-file (name text options)
  (setf clsl:*compile-options* (copy-list clsl:*compile-options*))
  (loop for (name value) on options by #'cddr
        do (apply-option name value))
  (process-forms name text #'eval))

(defun expand-file (name text target)
  (with-open-file (stream (uiop:parse-native-namestring target)
                          :direction :output :if-exists :overwrite :external-format :utf-8)
    ;; A file that cannot be expanded is refused, whatever went wrong.
    (min 1 (clsl::write-expansion
            text (lambda (function) (process-forms name text function)) stream))))

(destructuring-bind (file &rest options) (rest sb-ext:*posix-argv*)
  (use-package '#:clsl '#:cl-user)
  (let ((text (read-source (uiop:parse-native-namestring file)))
        (*readtable* (copy-readtable nil)))
    (sb-ext:exit :code (if (equal (first options) "expand-into")
                           (expand-file file text (second options))
                           (run-file file text options)))))
