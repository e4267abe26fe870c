;;;; Verdicts, from kernel-c/Study.h.

(in-package #:clsl)

(sb-alien:define-alien-type nil
    (sb-alien:struct c-memory-verdict
      (name c-text) (space c-text) (kind int) (reason c-text) (text c-text)
      (assumption c-text) (witness c-text)
      (lines (array (sb-alien:unsigned 32) 2))))

(sb-alien:define-alien-type nil
    (sb-alien:struct c-verdict
      (kind int) (memories (* (sb-alien:struct c-memory-verdict)))
      (memory-count sb-alien:size-t) (report c-text)))

(defun verdict-keyword (kind)
  (nth kind '(:race-free :unknown :race)))

(defun memory-verdict (memory)
  (declare (type (sb-alien:alien (sb-alien:struct c-memory-verdict)) memory))
  (flet ((text (key text)
           (and (plusp (length text)) (list key text)))
         (word (key text)
           (and (plusp (length text))
                (list key (intern (string-upcase text) :keyword)))))
    `(:name ,(sb-alien:slot memory 'name)
      ,@(word :space (sb-alien:slot memory 'space))
      :verdict ,(verdict-keyword (sb-alien:slot memory 'kind))
      ,@(word :reason (sb-alien:slot memory 'reason))
      ,@(text :text (sb-alien:slot memory 'text))
      ,@(text :assumption (sb-alien:slot memory 'assumption))
      ,@(text :witness (sb-alien:slot memory 'witness)))))

(defun call-with-flags (flags function)
  "Call FUNCTION on the address of the strings FLAGS, with a null after them."
  (let ((strings (mapcar (lambda (flag)
                           (sb-alien:make-alien-string flag :external-format :utf-8))
                         flags))
        (addresses (make-array (1+ (length flags))
                               :element-type '(unsigned-byte 64) :initial-element 0)))
    (map-into addresses (lambda (string) (sb-sys:sap-int (sb-alien:alien-sap string)))
              strings)
    (unwind-protect (kernelc:with-octets (words addresses)
                      (funcall function words))
      (mapc #'sb-alien:free-alien strings))))

(defun spell-numbers (value)
  (format nil "~{~a~^,~}" (if (consp value) value (list value))))

(defun launch-flags (groups arguments subgroup-size assume-no-wrap)
  (with-standard-io-syntax
    `(,@(and groups (list "--groups" (spell-numbers groups)))
      ,@(and subgroup-size (list "--subgroup-size" (spell-numbers subgroup-size)))
      ,@(and assume-no-wrap (list "--assume-no-wrap"))
      ,@(loop for (name value) on arguments by #'cddr
              collect (format nil "--arg=~(~a~)=~a" name (spell-numbers value))))))

(defun shader-verdict (name &key groups arguments subgroup-size assume-no-wrap)
  "Give :RACE-FREE, :RACE or :UNKNOWN for the shader NAME, and a property list for
each of its memories. The keys are flags of `kernelc check --races`; ARGUMENTS is
a property list of parameters and numbers, or text as --arg takes it."
  (call-with-compilation
   (source-text (find-definition name))
   (lambda (compilation)
     (sb-alien:with-alien ((verdict (sb-alien:struct c-verdict)))
       (call-with-flags
        (launch-flags groups arguments subgroup-size assume-no-wrap)
        (lambda (flags)
          (check-status (call "kernelCompilationJudge" pointer pointer compilation
                              pointer (kernelc:null-pointer) pointer flags
                              pointer (sb-alien:alien-sap verdict)))))
       (values (verdict-keyword (sb-alien:slot verdict 'kind))
               (loop for index below (sb-alien:slot verdict 'memory-count)
                     collect (memory-verdict
                              (sb-alien:deref (sb-alien:slot verdict 'memories)
                                              index))))))))
