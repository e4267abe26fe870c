;;;; Expands the user's macros in shader code, and writes it as the compiler's
;;;; text. Common Lisp's own macros are clsl's syntax, so they stay as they are.

(in-package #:clsl)

(defvar *local-functions* '()
  "The names that FLET and LABELS bind here, which hide macros.")

(defun user-macro-p (operator environment)
  (and (symbolp operator)
       (not (member operator *local-functions*))
       (macro-function operator environment)
       (not (eq (symbol-package operator) (find-package '#:cl)))
       (not (member operator '(atomic-incf atomic-decf compare-and-swap)))))

(defun map-list (function list)
  "As MAPCAR, but leaves what is not a list for the compiler to refuse."
  (if (consp list)
      (cons (funcall function (car list)) (map-list function (cdr list)))
      list))

(defun expand-after (count list environment)
  "Expand all but the first COUNT elements of LIST."
  (cond ((atom list) list)
        ((plusp count)
         (cons (car list) (expand-after (1- count) (cdr list) environment)))
        (t (map-list (lambda (form) (expand form environment)) list))))

(defun expand-local-functions (form environment)
  (destructuring-bind (operator functions . body) form
    (let ((names *local-functions*))
      (map-list (lambda (function) (when (consp function) (push (car function) names)))
                functions)
      (list* operator
             (let ((*local-functions* (if (eq operator 'labels) names *local-functions*)))
               (map-list (lambda (function) (expand-after 2 function environment))
                         functions))
             (let ((*local-functions* names))
               (expand-after 0 body environment))))))

(defun expand (form environment)
  "FORM without the user's macros. Names that are being bound are left alone."
  (flet ((after (count list) (expand-after count list environment))
         (each-after (count lists)
           (map-list (lambda (list) (expand-after count list environment))
                     lists)))
    (cond ((atom form) form)
          ((user-macro-p (car form) environment)
           (expand (macroexpand-1 form environment) environment))
          ((atom (cdr form)) form)
          (t (destructuring-bind (operator head . rest) form
               (case operator
                 ((quote function declare) form)
                 ((the block return-from multiple-value-bind) (after 2 form))
                 ((flet labels) (expand-local-functions form environment))
                 ((let let*) (list* operator (each-after 1 head) (after 0 rest)))
                 ((dotimes) (list* operator (after 1 head) (after 0 rest)))
                 ((do do*)
                  (list* operator (each-after 1 head)
                         (and (consp rest)
                              (cons (after 0 (car rest)) (after 1 rest)))))
                 ((cond) (cons operator (each-after 0 (cdr form))))
                 ((case) (list* operator (expand head environment)
                                (each-after 1 rest)))
                 (t (after 1 form))))))))

(defun write-forms (forms &optional (separator #\Newline))
  "FORMS as text. Symbols lose their packages, and each gensym gets its own name."
  (let ((gensyms (make-hash-table)))
    (labels ((rename (symbol)
               (cond ((or (keywordp symbol) (null symbol)) symbol)
                     ((symbol-package symbol) (make-symbol (symbol-name symbol)))
                     ((gethash symbol gensyms))
                     (t (setf (gethash symbol gensyms)
                              (make-symbol
                               (format nil "~a%~d" (symbol-name symbol)
                                       (hash-table-count gensyms)))))))
             (strip (form)
               (typecase form
                 (cons (map-list #'strip form))
                 (symbol (rename form))
                 (t form))))
      (with-standard-io-syntax
        (let ((*print-readably* nil) (*print-gensym* nil))
          (format nil "~{~s~a~}"
                  (loop for form in (strip forms) collect form collect separator)))))))
