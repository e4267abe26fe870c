;;;; For --expand-macros: a file's text with its macros' expansions in place of
;;;; their calls, and each line where it was. Only what defines is evaluated, so
;;;; the host program does not run.

(in-package #:clsl)

(defvar *spans* nil "Where each list that was read starts and ends.")
(defvar *edits* nil "The start, the end and the new text of each, last first.")
(defvar *initial-forms* nil "Of the global variables that no macro has yet needed.")

(defparameter *definers*
  '(define-shader define-shader-function define-shader-struct define-shader-constant))

(defparameter *preparing-operators*
  '("IN-PACKAGE" "USE-PACKAGE" "IMPORT" "EXPORT" "SHADOW" "SHADOWING-IMPORT" "REQUIRE"
    "LOAD" "LOAD-SYSTEM" "QUICKLOAD" "EVAL-WHEN" "DECLAIM"))

(defun record-spans (readtable)
  (let ((read-list (get-macro-character #\( readtable)))
    (set-macro-character
     #\( (lambda (stream character)
           (let* ((after (file-position stream))
                  (list (funcall read-list stream character)))
             (setf (gethash list *spans*) (list (1- after) (file-position stream)))
             list))
     nil readtable)))

(defun replace-form (form replacements)
  (let ((span (gethash form *spans*)))
    (when span
      (push (append span (list (write-forms replacements #\Space))) *edits*))))

(defun splice (form expansion)
  "Replace the outermost parts of FORM that EXPANSION has otherwise."
  (cond ((equal form expansion))
        ((or (atom expansion) (user-macro-p (car form) nil))
         (replace-form form (list expansion)))
        (t (mapc #'splice form expansion))))

(defun mentions-p (symbols form)
  (if (consp form)
      (or (mentions-p symbols (car form)) (mentions-p symbols (cdr form)))
      (member form symbols)))

(defun defining-p (form)
  (let ((operator (first form)))
    (or (member operator *preparing-operators* :test #'string=)
        (and (macro-function operator) (uiop:string-prefix-p "DEF" operator))
        (mentions-p *definers* form))))

(defun evaluate-definitions (form)
  (let ((operator (and (consp form) (symbolp (first form)) (first form))))
    (cond ((null operator))
          ((member operator *definers*) (eval form))
          ((eq operator 'progn) (mapc #'evaluate-definitions (rest form)))
          ((user-macro-p operator nil) (evaluate-definitions (macroexpand-1 form)))
          ;; A variable's first value may be a device, or the program's result.
          ((and (member operator '(defvar defparameter)) (cddr form))
           (proclaim `(special ,(second form)))
           (push (cdr form) *initial-forms*))
          ((defining-p form) (eval form)))))

(defun initialize-variable (condition)
  (let ((entry (assoc (cell-error-name condition) *initial-forms*)))
    (when entry
      (setf *initial-forms* (remove entry *initial-forms*))
      (use-value (set (first entry) (eval (second entry))) condition))))

(defun expand-top-level (form)
  (let* ((made '())
         (*definer* (lambda (definition) (second (first (push definition made)))))
         (*standard-output* *error-output*))
    (handler-bind ((unbound-variable #'initialize-variable))
      (evaluate-definitions form))
    (cond ((atom form))
          ((member (first form) *definers*) (mapc #'splice (rest form) (rest (first made))))
          ((or made (eq (first form) 'defmacro)) (replace-form form (reverse made))))))

(defun write-edited (text stream)
  (let ((written 0))
    (loop for (start end new) in (reverse *edits*)
          do (write-string text stream :start written :end start)
             (write-string new stream)
             (loop repeat (- (count #\Newline text :start start :end end)
                             (count #\Newline new))
                   do (terpri stream))
             (setf written end))
    (write-string text stream :start written)))

(defun write-expansion (text read-forms stream)
  "Write TEXT expanded. READ-FORMS calls its argument on each form that it reads
from TEXT, and its result is ours."
  (let ((*spans* (make-hash-table :test 'eq))
        (*edits* '())
        (*initial-forms* '()))
    (record-spans *readtable*)
    (prog1 (funcall read-forms #'expand-top-level)
      (write-edited text stream))))
